"""What the slots' ads add to a job's: each side's clauses, and the slots that each rules out."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from importlib.util import find_spec

from msgspec.structs import replace

from condorlog.align import Aligned
from condorlog.basics.words import agreeing, counted, listed
from condorlog.diagnose.jobs.matchup import ClauseCount, Matchup, match_up
from condorlog.diagnose.requirements import UNITS, requests_in
from condorlog.diagnose.results import CERTAIN, LIKELY, Basis, Job, JobKey, Outlook, Quote, Verdict
from condorlog.events.printouts import Ad
from condorlog.model.clues import Clue, has
from condorlog.model.identifiers import cluster_of
from condorlog_parsers.ads.ad import is_slot, text_of

_MOST_KINDS_OF_JOB = 200


def slot_ads(aligned: Aligned) -> list[Ad]:
    ads = (ad for file in aligned.files for ad in file.ads if is_slot(ad) and "Name" in ad)
    return list({text_of(ad, "Name"): ad for ad in ads}.values())


def lacks_evaluator(aligned: Aligned) -> bool:
    return bool(slot_ads(aligned)) and find_spec("classad2") is None


def _alike(jobs: Iterable[Job]) -> list[list[Job]]:
    """The waiting jobs whose Requirements can be tried, in groups that ask for the same."""
    alike: defaultdict[Hashable, list[Job]] = defaultdict(list)
    for job in jobs:
        is_idle = job.is_stuck and job.state == "waiting" and not has(job.clues, "not_matchmade")
        if job.ad and is_idle and _is_whole(job.ad[1]):
            asked = (one.value for name, one in job.ad[1].items() if name.startswith(("Request", "Requirements")))
            alike[job.schedd, cluster_of(job.job_id), *asked].append(job)
    return list(alike.values())[:_MOST_KINDS_OF_JOB]


def _is_whole(ad: Ad) -> bool:
    """grep may have left out the requests that Requirements refers to."""
    names = {name.lower() for name in ad}
    return "Requirements" in ad and all(name.lower() in names for name in requests_in(ad["Requirements"].value))


def with_slot_ads(aligned: Aligned, jobs: Iterable[Job], verdicts: Mapping[int, Verdict]) -> dict[JobKey, Job]:
    """The jobs to which a trial against the slots' ads adds something."""
    groups, changed = _alike(jobs), {}
    slots = slot_ads(aligned) if groups and not lacks_evaluator(aligned) else []
    for alike in groups if slots else ():
        file, ad = alike[0].ad or ("", {})
        if (matchup := match_up(ad, slots)) is None or not matchup.n_slots:
            continue
        requirements = Quote(file, ad["Requirements"].line, f"Requirements = {ad['Requirements'].value}")
        for job in alike:
            is_unmatched = all(verdicts[last].stage == "match" for last in job.attempt_ids[-1:]) and _is_open(job)
            if is_unmatched and not matchup.fitting:
                changed[job.id] = _fitting_nowhere(job, matchup, requirements)
            else:
                changed[job.id] = _fitting(job, matchup)
    return changed


def _is_open(job: Job) -> bool:
    return job.cause in ("no_match", "unknown") and not has(job.clues, "tries_repeat", "tries_end_early")


def _fitting(job: Job, matchup: Matchup) -> Job:
    is_past_matching = job.basis is Basis.AD and job.stage != "match" and not _is_open(job)
    told = replace(job, remarks=(*job.remarks, _overall(matchup), *_clause_lines(matchup) * (not is_past_matching)))
    if job.basis is not Basis.AD or not _is_open(job):
        return told
    if matchup.n_fitting_free:
        return replace(told, clues=(Clue("slots_fit"),)) if job.cause == "unknown" else told
    return replace(told, cause="no_match", stage="match", confidence=LIKELY, clues=(Clue("slots_busy"),))


def _fitting_nowhere(job: Job, matchup: Matchup, requirements: Quote) -> Job:
    lines = _clause_lines(matchup)
    worst = max(matchup.job_clauses, key=lambda clause: clause.n_ruled_out, default=None)
    n_wanted = matchup.n_slots - matchup.n_refused_by_job
    by_job = not n_wanted  # otherwise it is the slots that it would take that stand in its way
    clues = [Clue("slots_busy"), Clue("if_drained")] * bool(matchup.fitting_if_emptied) + list(_nearest(matchup))
    if worst and worst.n_ruled_out == matchup.n_slots:
        clues.append(Clue("clause_unmet", {"clauses": worst.text + _values(worst), "expression": worst.text}))
    unfit = {"slots": counted(n_wanted or matchup.n_slots, "slot")}
    unfit |= {"clause": matchup.slot_clauses[0].text} if len(matchup.slot_clauses) == 1 else {}
    clues.append(Clue("rejected_by_job" if by_job else "rejected_by_slot", unfit))
    prospect = "" if matchup.fitting_if_emptied else " Waiting will not help."
    return replace(
        job,
        cause="no_match",
        stage="match",
        confidence=CERTAIN,
        detail=lines[0].rstrip(".") if lines else None,
        basis=Basis.SLOT_ADS,
        outlook=Outlook.POOL_BUSY if matchup.fitting_if_emptied else Outlook.HOPELESS,
        remarks=(_overall(matchup) + prospect, *lines),
        quotes=job.quotes * (job.basis is not Basis.AD) + (requirements,) * by_job,
        clues=(*clues, *(clue for clue in job.clues if clue.kind in ("passed_over", "machine_out"))),
    )


def _nearest(matchup: Matchup) -> Iterator[Clue]:
    if matchup.misspelling:
        yield Clue("misspelt", matchup.misspelling._asdict())
    if cuts := matchup.lowered:
        asked = listed(f"{one.request} = {one.asked}{UNITS.get(one.request, '')}" for one in cuts)
        most = listed(f"{one.most}{UNITS.get(one.request, '')}" for one in cuts)
        yield Clue("requests_too_large", {"asked": asked, "most": f"{most}, on {cuts[0].slot}"})
        for one in cuts:
            yield Clue("request_too_large", {"request": one.request.lower(), "amount": str(one.most)})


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
    return [_ruled_out(whose, clause) for whose, clause in sides[:8]]


def _ruled_out(whose: str, clause: ClauseCount) -> str:
    n = clause.n_ruled_out
    if clause.text == "false" and whose == "The slots'":  # as while a slot starts a job, or is being drained
        return f"{counted(n, 'slot')} {agreeing(n, 'takes', 'take')} no job at all now."
    return f"{whose} {clause.text} rules out {n:,}{_values(clause)}."


def _values(clause: ClauseCount) -> str:
    values = [f"job has {name} = {value}" for name, value in clause.job_values.items()]
    values += [f"slots have {name} = {listed(offered, last='or')}" for name, offered in clause.slot_values.items()]
    return f" ({'; '.join(values)})" if values else ""
