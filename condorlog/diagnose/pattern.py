"""Failures of one cause with one culprit: how bad, since when, at what cost, and how to say it."""

from collections import Counter

from condorlog.causes import CAUSES, Blame, Severity
from condorlog.diagnose.advice import advise
from condorlog.diagnose.changes import what_changed
from condorlog.diagnose.commands import command, name_option
from condorlog.diagnose.finding import Finding, Step
from condorlog.diagnose.jobs import Job
from condorlog.diagnose.refusal import refusal_of
from condorlog.diagnose.scene import Scene
from condorlog.diagnose.verdict import POSSIBLE, Quote, Verdict
from condorlog.times import SECOND
from condorlog.words import agreeing, counted, duration, listed, sentence, times

_HEADLINES = {
    "schedd_unreachable": "The negotiator cannot reach the schedd on {schedd}",
    "negotiation_denied": "The schedd on {schedd} turns the negotiator away",
    "collector_unreachable": "The negotiator cannot reach the collector",
    "no_machines": "The negotiator sees waiting jobs and no machines",
    "claim_refused": "{machine} is matched to {jobs}, then refuses {them}",
    "claim_denied": "{machine} does not let {schedd} claim it",
    "startd_unreachable": "{machine} cannot be reached from {schedd}",
    "match_timed_out": "{machine} was matched, and not claimed in time",
    "claim_unknown": "{machine} is matched on a stale ad",
    "claim_lost": "{machine} dropped the claim of {jobs}",
    "activation_refused": "{machine} grants the claim, then will not start {jobs}",
    "starter_failed": "The starter on {machine} failed under {jobs}",
    "shadow_failed": "{schedd} cannot run a shadow for {jobs}",
    "shadow_exception": "The shadow of {jobs} died on {schedd}",
    "evicted": "{machine} evicted {jobs}",
    "connection_lost": "The connection to {jobs} on {machine} was lost",
    "job_held": "{jobs} {was} put on hold",
}
_LEASE_HEADLINE = "{machine} lost touch with {schedd}, and dropped the claim of {jobs}"
_SPREAD_HEADLINES = {
    Blame.SCHEDD: "{schedd} fails alike with {n} machines, so look at it first",
    Blame.JOB: "{jobs} {was} tried on {n} machines, and failed alike on each",
    Blame.POOL: "{n} machines each failed a few tries in the same way",
}


def _only(values: set[str | None]) -> str | None:
    named = values - {None}
    return named.pop() if len(named) == 1 else None


class Pattern:
    """Failures of one cause with one culprit, set against that culprit's other attempts."""

    def __init__(self, scene: Scene, blame: Blame, verdicts: list[Verdict]) -> None:
        self.scene, self.blame, self.verdicts = scene, blame, verdicts
        self.cause = verdicts[0].cause
        self.typical = _typical(verdicts)
        self.first, self.last = min(v.time for v in verdicts), max(v.time for v in verdicts)
        self.jobs = scene.jobs_of(verdicts)
        own = set(verdicts)
        self.stuck = [job for job in self.jobs if job.is_blocked and job.deciding in own]
        self.machine = verdicts[0].attempt.machine if blame is Blame.MACHINE else None
        self.schedd = _only({verdict.attempt.schedd for verdict in verdicts})
        self.peers = {Blame.MACHINE: scene.on_machine[self.machine], Blame.SCHEDD: scene.of_schedd[self.schedd]}.get(
            blame, []
        )
        self.successes = self._successes()

    def _successes(self) -> list[int]:
        """When the culprit got past the step at which these attempts failed."""
        if self.blame is Blame.POOL and self.typical.stage != "negotiation":
            return [verdict.attempt.time for verdict in self.scene.verdicts if verdict.cause == "ok"]
        if self.blame is Blame.POOL:
            return [cycle.start for cycle in self.scene.correlated.cycles if cycle.n_slots]
        if self.typical.stage == "negotiation":
            return [
                verdict.attempt.by_negotiator.time
                for verdict in self.peers
                if verdict.stage != "negotiation" and verdict.attempt.by_negotiator
            ]
        own = set(self.verdicts)
        return [verdict.attempt.time for verdict in self.peers if verdict.ran and verdict not in own]

    def finding(self) -> Finding:
        recovered = any(time > self.last for time in self.successes) and not self.stuck
        finding = Finding(
            self.cause,
            self._severity(recovered),
            self.typical.confidence,
            self._headline(),
            self.verdicts,
            self.jobs,
            self.machine,
            self.schedd,
            self.typical.stage,
        )
        finding.last_success = max((time for time in self.successes if time <= self.first), default=None)
        finding.ongoing = finding.severity is Severity.error
        finding.time_lost = self._time_lost()
        finding.story = [self._extent(), *self._reason(), *self._fate_of_jobs(finding.time_lost)]
        finding.quotes, finding.steps = self._quotes(), advise(self.scene, self.typical)
        if self.blame is not Blame.JOB:
            self._add_history(finding, recovered)
        if self._is_black_hole and name_option(self.machine):
            off = command("condor_off", "-startd", *name_option(self.machine))
            on = command("condor_on", "-startd", *name_option(self.machine))
            finding.steps.insert(0, Step("Take it out of service, so that it stops drawing jobs.", (off,)))
            finding.steps.append(Step("Once it is mended:", (on,)))
        own = set(self.verdicts)
        for job in self.jobs:
            if job.is_stuck and job.deciding in own:
                job.finding = finding
        return finding

    @property
    def _is_black_hole(self) -> bool:
        failing_since = not any(time > self.first for time in self.successes)
        return (
            self.cause == "starter_failed"
            and failing_since
            and len(self.verdicts) >= 3
            and not any(v.ran for v in self.verdicts)
        )

    def _severity(self, recovered: bool) -> Severity:
        repeats = len(self.verdicts) >= 10 or len(self.verdicts) >= len(self.jobs) + 2 > 2
        if self.typical.confidence is POSSIBLE and not repeats:
            return Severity.note
        if self.cause == "evicted":  # policy at work, unless it keeps one job from finishing
            hounded = any(sum(verdict.cause == "evicted" for verdict in job.verdicts) >= 3 for job in self.stuck)
            return Severity.error if hounded else Severity.warning
        keeps_failing = (
            not recovered
            and self.scene.is_recent(sorted(verdict.time for verdict in self.verdicts))
            and self.last - self.first > 5 * SECOND
            and self.blame is not Blame.JOB
        )
        return Severity.error if self.stuck or keeps_failing else Severity.warning

    def _headline(self) -> str:
        if self._is_black_hole:
            return f"{self.machine or 'A machine'} cannot start any job"
        machines = {verdict.attempt.machine for verdict in self.verdicts}
        template = _LEASE_HEADLINE if self.typical.variant == "lease" else _HEADLINES[self.cause]
        if len(machines) > 1 and CAUSES[self.cause].blame is Blame.MACHINE:
            template = _SPREAD_HEADLINES[self.blame].replace("{n}", f"{len(machines):,}")
        n_schedds = len({verdict.attempt.schedd for verdict in self.verdicts} - {None})
        text = template.format(
            machine=self.machine or "a machine",
            schedd=self.schedd or (counted(n_schedds, "submit host") if n_schedds else "a submit host"),
            jobs=self.scene.name(self.jobs) if self.jobs or len(self.verdicts) == 1 else "jobs",
            them=agreeing(len(self.jobs or self.verdicts), "it", "them"),
            was=agreeing(len(self.jobs or self.verdicts), "was", "were"),
        )
        return text[0].upper() + text[1:] if text.startswith(("a ", "job")) else text

    def _extent(self) -> str:
        """The count with its denominator, which tells a black hole from a policy."""
        n, span = len(self.verdicts), self.scene.span(self.first, self.last)
        if self.typical.stage == "negotiation":
            cycles = {verdict.attempt.by_negotiator.cycle for verdict in self.verdicts} - {None}
            submitters = sorted({verdict.attempt.submitter for verdict in self.verdicts if verdict.attempt.submitter})
            whose = (
                f", for {submitters[0] if len(submitters) == 1 else counted(len(submitters), 'submitter')}"
                if submitters
                else ""
            )
            share = (
                f"In {len(cycles):,} of {counted(len(self.scene.correlated.cycles), 'cycle')}"
                if cycles
                else times(n).capitalize()
            )
            slowed = (
                sum(cycle.end - cycle.start for cycle in cycles if cycle and cycle.end)
                if self.typical.variant in ("silent", "timeout")
                else 0
            )
            return f"{share}{whose}, {span}." + (
                f" Those cycles took {duration(slowed)}, while everyone else waited." if slowed else ""
            )
        if self.blame is not Blame.MACHINE or not self.machine or len(self.peers) == 1:
            return f"{times(n).capitalize()}, {span}."
        if self.typical.ran:
            return (
                f"{n:,} of {counted(sum(verdict.ran for verdict in self.peers), 'run')} there ended like this, {span}."
            )
        if n == len(self.peers):
            return f"{'Both' if n == 2 else f'All {n:,}'} tries there failed, {span}."
        return f"{n:,} of {len(self.peers):,} tries there failed like this, {span}; {len(self.successes):,} ran."

    def _reason(self) -> list[str]:
        return [sentence(self.typical.detail)] if self.typical.detail else []

    def _fate_of_jobs(self, time_lost: int | None) -> list[str]:
        if not self.jobs or (len(self.jobs) == 1 and self.stuck and len(self.verdicts) == 1):
            return []
        n_ran = sum(job.cause == "ok" for job in self.jobs)
        cost = f", which cost {'it' if len(self.jobs) == 1 else 'them'} {duration(time_lost)}" if time_lost else ""
        cost += " in all" if cost and len(self.jobs) > 1 else ""
        if n_ran == len(self.jobs):
            return [f"The {'job' if n_ran == 1 else f'{n_ran:,} jobs'} ran later{cost}."]
        if len(self.jobs) == 1:
            pace = duration((self.last - self.first) // max(len(self.verdicts) - 1, 1))
            loop = f", in a retry loop of about {pace}" if len(self.verdicts) >= 3 and pace != "0 s" else ""
            return [f"The job has been stuck for {duration(time_lost)}{loop}."] if self.stuck and time_lost else []
        fates = {"ran later": n_ran, f"{agreeing(len(self.stuck), 'is', 'are')} still stuck on it": len(self.stuck)}
        told = listed(f"{n:,} {fate}" for fate, n in fates.items() if n)
        return [f"It hit {len(self.jobs):,} jobs{cost}{': ' if told else ''}{told}."]

    def _time_lost(self) -> int | None:
        """For each job, from its first such try to the run that worked, or to the end of the logs."""
        if not self.jobs:
            return self.last - self.first or None
        own = set(self.verdicts)

        def lost(job: Job) -> int:
            began = next(verdict.attempt.time for verdict in job.verdicts if verdict in own)
            worked = (
                verdict.attempt.time
                for verdict in job.verdicts
                if verdict.cause == "ok" and verdict.attempt.time >= began
            )
            return max(0, next(worked, (self.scene.end if job.is_blocked else job.last_seen) or began) - began)

        return sum(map(lost, self.jobs)) or None

    def _quotes(self) -> list[Quote]:
        attempt = self.typical.attempt
        if self.typical.variant in ("start", "size", "slot", "job"):
            refusal = refusal_of(attempt.by_startd, attempt.by_shadow)
            if refusal.clauses:
                return [refusal.quote(clause.line) for clause in refusal.clauses[:2]]
        return self.typical.quotes[:2]

    def _add_history(self, finding: Finding, recovered: bool) -> None:
        involved = [("startd", self.machine), ("schedd", self.schedd)]
        streams = [stream for daemon, host in involved if host for stream in self.scene.streams(daemon, host)]
        if self.typical.stage == "negotiation":
            streams += [stream for stream in self.scene.aligned.streams if stream.daemon in ("negotiator", "collector")]
        interleaved = any(self.first < time <= self.last for time in self.successes)
        if finding.last_success is not None and not interleaved and self.typical.stage != "execution":
            finding.story.append(f"It last worked at {self.scene.when(finding.last_success)}.")
        change = what_changed(self.scene, streams, finding.last_success, self.first)
        if change and all(quote[:2] != change[1][:2] for quote in finding.quotes):
            finding.story.append(f"Just before, {change[0]}.")
            finding.quotes.append(change[1])
        if recovered and not interleaved:
            finding.story.append(
                f"It has worked again since {self.scene.when(min(t for t in self.successes if t > self.last))}."
            )


def _typical(verdicts: list[Verdict]) -> Verdict:
    """The first of the surest, in the commonest form. Only a first denial gives its full reason."""
    surest = max(verdict.confidence for verdict in verdicts)
    sure = [verdict for verdict in verdicts if verdict.confidence == surest]
    variant = Counter(verdict.variant for verdict in sure).most_common(1)[0][0]
    return next(verdict for verdict in sure if verdict.variant == variant)
