"""What `condor_q -long` and `condor_status -long` add: each side's clauses, and the slots that each rules out."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from importlib.util import find_spec

from msgspec.structs import replace

from condorlog.align import Aligned
from condorlog.basics.words import agreeing, counted, listed
from condorlog.diagnose.jobs.matchup import ClauseCount, Matchup, match_up
from condorlog.diagnose.printouts import hold_in, text_of
from condorlog.diagnose.results import CERTAIN, LIKELY, Basis, Job, JobKey, Outlook, Quote, Verdict
from condorlog.events import File
from condorlog.events.printouts import Ad
from condorlog.model.clues import Clue
from condorlog.model.codes import STATE_OF_JOB_STATUS
from condorlog.model.identifiers import cluster_of

_MOST_KINDS_OF_JOB = 200


def slot_ads(aligned: Aligned) -> list[Ad]:
    ads = (ad for file in aligned.files for ad in file.ads if "ClusterId" not in ad and "Name" in ad)
    return list({text_of(ad, "Name"): ad for ad in ads}.values())


def lacks_evaluator(aligned: Aligned) -> bool:
    return bool(slot_ads(aligned)) and find_spec("classad2") is None


def with_ad(job: Job, file: File, ad: Ad) -> Job:
    """An ad gives its job's state, unless the logs go on after it was printed."""
    job = replace(job, ad=(file.name, ad), submitter=job.submitter or text_of(ad, "User") or text_of(ad, "Owner"))
    state = STATE_OF_JOB_STATUS.get(text_of(ad, "JobStatus") or "")
    if state == "held" and job.state in ("waiting", "held"):
        line = (ad.get("HoldReason") or ad["JobStatus"]).line
        return replace(
            job,
            state=state,
            deciding_id=job.deciding_id if job.cause == "job_held" else None,
            cause="job_held",
            confidence=CERTAIN,
            detail=text_of(ad, "HoldReason") or job.detail,
            clues=tuple(hold_in(ad)),
            quotes=(*job.quotes, Quote(file.name, line, file.prose[line - 1].strip())),
        )
    if not state or job.cause != "unknown" or job.attempt_ids:
        return job
    has_run = state in ("running", "finished")
    return replace(job, state=state, cause="ok", confidence=LIKELY) if has_run else replace(job, state=state)


def alike_by_ad(jobs: Iterable[Job]) -> list[list[Job]]:
    """The waiting jobs that have an ad, in groups that ask for the same."""
    alike: defaultdict[Hashable, list[Job]] = defaultdict(list)
    for job in jobs:
        if job.ad and job.is_stuck and job.state == "waiting":
            asked = (one.value for name, one in job.ad[1].items() if name.startswith(("Request", "Requirements")))
            alike[job.schedd, cluster_of(job.job_id), *asked].append(job)
    return list(alike.values())[:_MOST_KINDS_OF_JOB]


def with_slot_ads(aligned: Aligned, jobs: dict[JobKey, Job], verdicts: list[Verdict]) -> dict[JobKey, Job]:
    """The jobs to which a trial against the slots' ads adds something."""
    slots, changed = [] if lacks_evaluator(aligned) else slot_ads(aligned), {}
    for alike in alike_by_ad(jobs.values()) if slots else ():
        file, ad = alike[0].ad or ("", {})
        if (matchup := match_up(ad, slots)) is None or not matchup.n_slots:
            continue
        for job in alike:
            is_unmatched = all(verdicts[last].stage == "match" for last in job.attempt_ids[-1:])
            if job.cause in ("no_match", "unknown") and is_unmatched and not matchup.fitting:
                requirements = Quote(file, ad["Requirements"].line, f"Requirements = {ad['Requirements'].value}")
                changed[job.id] = _fitting_nowhere(job, matchup, requirements)
            else:
                changed[job.id] = replace(job, remarks=(*job.remarks, _overall(matchup), *_clause_lines(matchup)))
    return changed


def _fitting_nowhere(job: Job, matchup: Matchup, requirements: Quote) -> Job:
    lines = _clause_lines(matchup)
    worst = max(matchup.job_clauses + matchup.slot_clauses, key=lambda clause: clause.n_ruled_out, default=None)
    by_job = worst is None or worst in matchup.job_clauses
    clues = [Clue("slots_busy"), Clue("if_drained")] * bool(matchup.fitting_if_emptied)
    if worst and by_job and worst.n_ruled_out == matchup.n_slots:
        clues.append(Clue("clause_unmet", {"clauses": worst.text + _values(worst), "expression": worst.text}))
    n_unfit = matchup.n_refused_by_job if by_job else matchup.n_refused_by_slot
    clues.append(Clue("rejected_by_job" if by_job else "rejected_by_slot", {"slots": counted(n_unfit, "slot")}))
    return replace(
        job,
        cause="no_match",
        stage="match",
        confidence=CERTAIN,
        detail=lines[0].rstrip(".") if lines else None,
        basis=Basis.SLOT_ADS,
        outlook=Outlook.POOL_BUSY if matchup.fitting_if_emptied else Outlook.HOPELESS,
        remarks=(_overall(matchup), *lines),
        quotes=job.quotes + (requirements,) * by_job,
        clues=(*clues, *(clue for clue in job.clues if clue.kind in ("passed_over", "machine_out"))),
    )


def _overall(matchup: Matchup) -> str:
    n, n_later = len(matchup.fitting), len(matchup.fitting_if_emptied)
    fit = f"{n:,} {agreeing(n, 'fits', 'fit')} ({matchup.n_fitting_free:,} free)" if n else "none fits"
    later = f", but {n_later:,} would if emptied" if n_later and not n else ""
    return f"Of the {counted(matchup.n_slots, 'slot')} in the ads, {fit}{later}."


def _clause_lines(matchup: Matchup) -> list[str]:
    """A slot's limits on size repeat the job's own requests, so they are left out where those already fail."""
    ours = [clause for clause in matchup.job_clauses if clause.n_ruled_out]
    asked = {name for clause in ours for name in clause.job_values if name.startswith("Request")}
    sides = [("The job's", clause) for clause in ours]
    sides += [("The slots'", clause) for clause in matchup.slot_clauses if not asked & clause.job_values.keys()]
    sides.sort(key=lambda side: -side[1].n_ruled_out)
    return [f"{whose} {clause.text} rules out {clause.n_ruled_out:,}{_values(clause)}." for whose, clause in sides[:8]]


def _values(clause: ClauseCount) -> str:
    values = [f"job has {name} = {value}" for name, value in clause.job_values.items()]
    values += [f"slots have {name} = {listed(offered, last='or')}" for name, offered in clause.slot_values.items()]
    return f" ({'; '.join(values)})" if values else ""
