"""What `condor_q -long` and `condor_status -long` add: each side's clauses, and the slots that each rules out."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from importlib.util import find_spec

from condorlog.align import Aligned
from condorlog.basics.words import agreeing, counted, listed
from condorlog.diagnose.finding import OWNER, Finding, Step
from condorlog.diagnose.jobs import Job, Jobs
from condorlog.diagnose.matchup import ClauseCount, Matchup, match_up
from condorlog.diagnose.requirements import clause_steps
from condorlog.diagnose.scene import Scene
from condorlog.diagnose.verdict import CERTAIN, LIKELY, Quote
from condorlog.events.files import Ad
from condorlog.model.causes import Severity
from condorlog.model.identifiers import job_id

_STATE_OF_STATUS = {
    "1": "waiting",
    "2": "running",
    "3": "removed",
    "4": "finished",
    "5": "held",
    "6": "running",
    "7": "running",
}
_MOST_KINDS_OF_JOB = 200


def _text(ad: Ad, name: str) -> str | None:
    return ad[name].value.strip('"') if name in ad else None


def slot_ads(aligned: Aligned) -> list[Ad]:
    ads = (ad for file in aligned.files for ad in file.ads if "ClusterId" not in ad and "Name" in ad)
    return list({_text(ad, "Name"): ad for ad in ads}.values())


def lacks_evaluator(aligned: Aligned) -> bool:
    return bool(slot_ads(aligned)) and find_spec("classad2") is None


def apply_job_ads(aligned: Aligned, jobs: Jobs) -> None:
    """An ad gives its job's state, unless the logs go on after it was printed."""
    for file in aligned.files:
        for ad in file.ads:
            if (name := job_id(f"{_text(ad, 'ClusterId')}.{_text(ad, 'ProcId')}")) is None:
                continue
            job = jobs.find(aligned.names.host((_text(ad, "GlobalJobId") or "").partition("#")[0]), name)
            job.ad, job.submitter = (file.name, ad), job.submitter or _text(ad, "User") or _text(ad, "Owner")
            state = _STATE_OF_STATUS.get(_text(ad, "JobStatus") or "")
            if state == "held" and job.state in ("waiting", "held"):
                line = ad.get("HoldReason") or ad["JobStatus"]
                job.deciding = job.deciding if job.cause == "job_held" else None
                job.state, job.cause, job.confidence, job.detail = (
                    state,
                    "job_held",
                    CERTAIN,
                    _text(ad, "HoldReason") or job.detail,
                )
                job.quotes.append(Quote(file.name, line.line, file.prose[line.line - 1].strip()))
                if job.deciding:
                    job.deciding.detail = job.detail
            elif state and job.cause == "unknown" and not job.verdicts:
                job.state = state
                job.cause, job.confidence = (
                    ("ok", LIKELY) if state in ("running", "finished") else (job.cause, job.confidence)
                )


def ad_findings(scene: Scene) -> Iterator[Finding]:
    """Adds to the findings that the logs gave, and yields those that only the ads show."""
    alike: defaultdict[Hashable, list[Job]] = defaultdict(list)
    for job in scene.jobs.values():
        if job.ad and job.is_stuck and job.state == "waiting":
            requests = tuple(
                stated.value for name, stated in job.ad[1].items() if name.startswith(("Request", "Requirements"))
            )
            alike[job.schedd, job.job_id.partition(".")[0], requests].append(job)
    slots = [] if lacks_evaluator(scene.aligned) else slot_ads(scene.aligned)
    for jobs in list(alike.values())[:_MOST_KINDS_OF_JOB]:
        file, ad = jobs[0].ad or ("", {})
        matchup = match_up(ad, slots) if slots else None
        if matchup is None or not matchup.n_slots:
            _suggest_tests(jobs, ad)
            continue
        for job in jobs:
            job.remarks += [_overall(matchup), *_clause_lines(matchup)]
        unplaced = [
            job
            for job in jobs
            if job.cause in ("no_match", "unknown") and not any(v.stage != "match" for v in job.verdicts[-1:])
        ]
        if unplaced and not matchup.fitting:
            requirements = Quote(file, ad["Requirements"].line, f"Requirements = {ad['Requirements'].value}")
            yield _fits_nowhere(scene, unplaced, matchup, requirements)


def _suggest_tests(jobs: list[Job], ad: Ad) -> None:
    for finding in {
        job.finding for job in jobs if job.finding and job.cause == "no_match" and len(job.finding.jobs) <= len(jobs)
    }:
        finding.steps = [*clause_steps(ad["Requirements"].value, ad, known_false=False), *finding.steps]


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


def _fits_nowhere(scene: Scene, jobs: list[Job], matchup: Matchup, requirements: Quote) -> Finding:
    hopeless = not matchup.fitting_if_emptied
    lines = _clause_lines(matchup)
    by_job = max((clause.n_ruled_out for clause in matchup.job_clauses), default=0) >= max(
        (clause.n_ruled_out for clause in matchup.slot_clauses), default=0
    )
    finding = Finding(
        "no_match",
        Severity.error if hopeless else Severity.note,
        CERTAIN,
        f"No slot fits {scene.name(jobs)}",
        [verdict for job in jobs for verdict in job.rejections],
        jobs,
        schedd=jobs[0].schedd,
        ongoing=True,
        quotes=[requirements] if by_job else [],
    )
    finding.story = [
        _overall(matchup),
        *lines[:2],
        "Waiting will not help." if hopeless else "Waiting helps only if such a slot empties.",
    ]
    if by_job:
        finding.steps = [
            Step(
                "Ask for what a slot offers: correct that clause or request with condor_qedit, or in the "
                "submit description and submit again.",
                (),
                OWNER,
            )
        ]
    else:
        finding.steps = [
            Step(
                "The machines' own policy refuses the job. Give it what that clause asks for, or review START.",
                ("condor_status -af Name Start",),
            )
        ]
    for job in jobs:
        if job.finding:  # the logs' own finding gives way to this one
            job.finding.jobs.remove(job)
            job.finding.verdicts = [verdict for verdict in job.finding.verdicts if verdict not in job.verdicts]
            job.finding.is_superseded = not job.finding.jobs
        job.cause, job.stage, job.confidence, job.detail, job.finding = (
            "no_match",
            "match",
            CERTAIN,
            lines[0].rstrip(".") if lines else None,
            finding,
        )
        job.remarks = lines[2:]
    return finding
