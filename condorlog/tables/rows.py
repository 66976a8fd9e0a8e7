"""The rows of every table but `events` and those of time spent, as plain values."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

from condorlog.basics.words import sentence
from condorlog.correlate import Attempt, Phase
from condorlog.diagnose import Diagnosis, Finding, Verdict
from condorlog.diagnose.jobs.summary import job_summary
from condorlog.diagnose.ordinary import NO_ROWS, Verdicts, is_ok
from condorlog.events import Log
from condorlog.model.identifiers import job_order
from condorlog.model.schema import TABLES
from condorlog.tables.events import own_fields
from condorlog.tables.selection import Selection, is_host

Row = dict[str, Any]


def _job_columns(schedd: str | None, job: str | None, submitter: str | None) -> Row:
    cluster, proc = job_order(job) if job else (None, None)
    return {"schedd": schedd, "job_id": job, "cluster": cluster, "proc": proc, "submitter": submitter}


def attempts(diagnosis: Diagnosis, _: Selection) -> Iterator[Row]:
    pool = diagnosis.pool
    match_numbers: dict[Hashable, int] = {match: number for number, match in enumerate(pool.correlated.matches)}
    beginnings = pool.beginnings()
    claim_numbers = {claim: number for number, claim in enumerate(beginnings.claims)}
    for verdict in diagnosis.verdicts:
        attempt, negotiator = verdict.attempt, verdict.attempt.by("negotiator")
        matched_at = negotiator.time if negotiator.phase is Phase.MATCH else None
        activation = attempt.by("startd").first("activated") or attempt.by("shadow").first("run_accepted")
        yield _job_columns(attempt.schedd, attempt.job_id, attempt.submitter) | {
            "attempt_id": verdict.id,
            "machine": attempt.machine,
            "slot": attempt.slot,
            "claim_id": attempt.claim_id,
            "cycle_id": negotiator.cycle.number if negotiator.cycle else None,
            "match_no": match_numbers.get(negotiator),
            "claim_no": claim_numbers[attempt.claim] if attempt.claim else None,
            "started_at": beginnings.of(attempt),
            "matched_at": matched_at,
            "claimed_at": _claimed_at(attempt),
            "activated_at": activation.time if activation else None,
            "ended_at": None if attempt.phase is Phase.MATCH else attempt.end,
            "ran": verdict.ran,
            "stage": verdict.stage,
            "cause": verdict.cause,
            "reason": verdict.reason,
            "confidence": verdict.confidence,
            "detail": verdict.detail,
            "finding_id": diagnosis.finding_ids.get(verdict.id),
        }


def _claimed_at(attempt: Attempt) -> int | None:
    """The startd logs the moment. A schedd's claim is first seen when its first shadow starts."""
    claim = attempt.by("startd").claim or attempt.claim
    return claim.start if claim and not claim.resumed else None


def links(diagnosis: Diagnosis, _: Selection) -> Iterator[Row]:
    for verdict in diagnosis.verdicts:
        for event_id in sorted({event_id for account in verdict.attempt.accounts.values() for event_id in account.ids}):
            yield {"attempt_id": verdict.id, "event_id": event_id}


def jobs(diagnosis: Diagnosis, _: Selection) -> Iterator[Row]:
    for job in diagnosis.jobs:
        yield _job_columns(job.schedd, job.job_id, job.submitter) | {
            "state": job.state,
            "n_attempts": len(job.attempt_ids),
            "n_failed": sum(
                verdict.cause not in ("ok", "unknown") for verdict in diagnosis.pool.attempts(job.attempt_ids)
            ),
            "first_seen": job.first_seen,
            "last_seen": job.last_seen,
            "submitted_at": job.submitted_at,
            "queue_wait": job.queue_wait,
            "stage": job.stage,
            "cause": job.cause,
            "reason": job.reason,
            "confidence": job.confidence,
            "summary": job_summary(diagnosis.pool, job),
            "dag": job.dag or None,
            "node": job.node,
            "node_of": job.node_of,
            "finding_id": diagnosis.finding_ids.get(job.id),
        }


def _version(logs: list[Log]) -> str | None:
    for log in reversed(logs):
        if len(banners := log.rows({"version"})):
            return log.event(banners[-1]).get("version")
    return None


def machines(diagnosis: Diagnosis, selection: Selection) -> Iterator[Row]:
    pool, verdicts = diagnosis.pool, diagnosis.verdicts
    places = pool.ordinary.runs.machine[verdicts.rows].groups()
    tries: defaultdict[str, list[Verdict]] = defaultdict(list)
    for verdict in verdicts.unusual:
        if verdict.attempt.machine:
            tries[verdict.attempt.machine].append(verdict)
    streams = diagnosis.pool.aligned.streams
    idle = {
        stream.name
        for stream in streams
        if stream.daemon == "startd" and stream.name and is_host(selection.machine, stream.name)
    }
    for machine in sorted({*tries, *places} | (idle if selection == Selection(machine=selection.machine) else set())):
        own = Verdicts(tries[machine], verdicts.rows[places.get(machine, NO_ROWS)], pool.ordinary)
        failures = [verdict.time for verdict in own.unusual if verdict.is_failure]
        yield {
            "machine": machine,
            "version": _version(
                [
                    log
                    for daemon in ("starter", "startd")
                    for stream in diagnosis.pool.streams(daemon, machine)
                    for log in stream.logs
                ]
            ),
            "n_attempts": len(own),
            "n_ran": own.n_ran,
            "n_failed": len(failures),
            "last_success": max(own.starts(is_ok), default=None),
            "first_failure": min(failures, default=None),
        }


def findings(diagnosis: Diagnosis, _: Selection) -> Iterator[Row]:
    own = TABLES["findings"].columns.keys() & Finding.__struct_fields__
    for finding in diagnosis.findings:
        yield {name: getattr(finding, name) for name in own} | {
            "finding_id": finding.id,
            "n_jobs": len(finding.job_ids),
            "n_attempts": len(finding.attempt_ids),
            "detail": " ".join([*[sentence(finding.why or "")] * bool(finding.why), *finding.story]),
            "audience": finding.audience.value,
            "advice": "\n".join("\n  ".join([step.text, *step.commands]) for step in finding.steps),
            "evidence": list(dict.fromkeys(quote.event.id for quote in finding.quotes if quote.event)),
        }


def cycles(diagnosis: Diagnosis, selection: Selection) -> Iterator[Row]:
    for cycle in diagnosis.pool.correlated.cycles:
        if selection.overlaps(cycle.start, cycle.end or cycle.start):
            counts = {name: getattr(cycle, name) for name in ("n_slots", "n_submitters", "n_matched", "n_rejected")}
            yield counts | {
                "cycle_id": cycle.number,
                "started_at": cycle.start,
                "duration": cycle.end and cycle.end - cycle.start,
            }


def files(diagnosis: Diagnosis, selection: Selection) -> Iterator[Row]:
    for file in diagnosis.pool.aligned.files:
        parts: defaultdict[tuple[str | None, str | None], list[Log]] = defaultdict(list)
        for log in (*file.logs, *file.event_logs):
            parts[log.host, log.daemon].append(log)
        for (host, daemon), logs in parts.items() or [((None, None), [])]:
            times = [log.times for log in logs if len(log)]
            first, last = (
                (int(min(t.min() for t in times)), int(max(t.max() for t in times))) if times else (None, None)
            )
            if is_host(selection.machine, host) and is_host(selection.schedd, host) and selection.overlaps(first, last):
                yield {
                    "file": file.name,
                    "host": host,
                    "daemon": daemon,
                    "version": _version(logs),
                    "first_seen": first,
                    "last_seen": last,
                    "clock_offset": logs[0].clock_offset if logs else None,
                    "n_lines": sum(map(len, logs)),
                    "n_recognised": sum(log.n_recognised for log in logs),
                    "note": "; ".join(
                        dict.fromkeys([*file.notes, *file.other_content, *(note for log in logs for note in log.notes)])
                    )
                    or None,
                }


def kinds(diagnosis: Diagnosis, _: Selection) -> Iterator[Row]:
    counts: Counter[str] = Counter()
    writers: defaultdict[str, dict[str, None]] = defaultdict(dict)
    examples: dict[str, str] = {}
    for log in diagnosis.pool.aligned.logs:
        _shapes, firsts, sizes = np.unique(log.messages.shape_ids, return_index=True, return_counts=True)
        for event, size in zip(log.events_at(firsts), sizes.tolist(), strict=True):
            if event.kind:
                counts[event.kind] += size
                writers[event.kind][log.daemon or "unknown"] = None
                examples.setdefault(event.kind, event.headline)
    for kind, n in counts.most_common():
        yield {
            "kind": kind,
            "n_events": n,
            "daemons": ", ".join(writers[kind]),
            "fields": ", ".join(own_fields(kind)),
            "example": examples[kind],
        }
