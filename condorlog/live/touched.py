"""Which machines and slots bear on the jobs, by their ads and by what the logs so far show."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from condorlog.correlate.accounts import RUN
from condorlog.diagnose import Diagnosis
from condorlog.events.printouts import Ad
from condorlog.live.directory import startd_of
from condorlog.model.identifiers import slot_id
from condorlog.tables.selection import Selection, is_host
from condorlog_parsers.ads.ad import job_of, text_of


class Visit(NamedTuple):
    startd: str
    slot: str | None
    had_starter: bool


def visits(ads: list[Ad], diagnosis: Diagnosis | None, job: str | None, schedd: str) -> list[Visit]:
    """The most telling first: where the ads say that jobs are or were, then failures, and the newest first."""
    slots = [slot for ad in ads for name in ("RemoteHost", "LastRemoteHost") if (slot := text_of(ad, name))]
    found = [Visit(startd_of(slot, slot.rpartition("@")[2]), slot, True) for slot in slots]
    if diagnosis is None:
        return found
    verdicts = list(diagnosis.verdicts) if job is None else []
    if job is not None:
        asked, with_ads = Selection(job), set(map(job_of, ads))  # a DAG's nodes are among the ads
        jobs = [
            one
            for one in diagnosis.jobs
            if (one.job_id in with_ads or asked.is_job(one.job_id)) and is_host(schedd, one.schedd)
        ]
        verdicts = [verdict for one in jobs for verdict in diagnosis.pool.attempts(one.attempt_ids)]
    attempts = (one.attempt for one in sorted(verdicts, key=lambda one: (not one.is_failure, -one.time)))
    found += [
        Visit(startd_of(one.slot, one.machine), one.slot, one.phase is RUN)
        for one in attempts
        if one.machine and not one.is_local
    ]
    return list(dict.fromkeys(found))


def candidates(ads: list[Ad], startds: Collection[str], most: int) -> list[str]:
    """Where an idle job that was never matched could run: the machines that it names, or all of a small pool."""
    idle = [text_of(ad, "Requirements") or "" for ad in ads if text_of(ad, "JobStatus") == "1"]
    strings = {word.lower().rpartition("@")[2] for requirements in idle for word in requirements.split('"')}
    named = [name for name in startds if name.lower() in strings]
    return named or (list(startds) if idle and len(startds) <= most else [])


def starters(found: Iterable[Visit], startd: str, partitionable: set[str]) -> list[str | None]:
    """The slots that name its starters' logs. None for one that only the StartLog can tell."""
    slots = (visit.slot for visit in found if visit.startd == startd and visit.had_starter)
    return list(dict.fromkeys(None if slot in partitionable else slot_id(slot) for slot in slots))
