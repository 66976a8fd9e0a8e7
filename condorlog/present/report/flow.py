"""The flow from requests to runs, with what was lost on the way to each step."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from condorlog.correlate import Phase
from condorlog.diagnose import Diagnosis, Verdict
from condorlog.present.facts import flow_of

_STEP_MISSED = {
    Phase.NEGOTIATION: "Requests",
    Phase.QUEUE: "Requests",
    Phase.REJECTION: "Matched",
    Phase.MATCH: "Claims",
    Phase.REQUEST: "Claims",
    Phase.CLAIMED: "Claims",
}


class FlowStep(NamedTuple):
    name: str
    meaning: str
    passed: int
    losses: list[tuple[str, int]]

    @property
    def total(self) -> int:
        return self.passed + sum(n for _, n in self.losses)


def flow_steps(diagnosis: Diagnosis) -> list[FlowStep]:
    flow, losses = flow_of(diagnosis), _losses(diagnosis)
    passed = [
        ("Requests", "the negotiator considered a job", flow.requests),
        ("Matched", "it found a slot", flow.matched),
        ("Claims", "the startd gave the slot to the schedd", flow.claims),
        ("Activated", "the startd started a starter", flow.activated),
        ("Ran", "the job's program started", flow.ran),
    ]
    if losses["Kept running"]:
        passed.append(("Kept running", "nothing cut the run short", flow.ran - losses["Kept running"].total()))
    steps = [FlowStep(name, meaning, n, losses[name].most_common()) for name, meaning, n in passed]
    # Without the NegotiatorLog, "0 requests" would be a claim about the pool that the logs do not make.
    while steps and not steps[0].total:
        del steps[0]
    if not any(stream.daemon in ("schedd", "startd", "shadow", "starter") for stream in diagnosis.pool.aligned.streams):
        steps = [step for step in steps if step.total]
    return steps


def _losses(diagnosis: Diagnosis) -> defaultdict[str, Counter[str]]:
    losses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    unstarted: defaultdict[str, list[Verdict]] = defaultdict(list)
    for verdict in diagnosis.verdicts:
        if verdict.cause == "ok":
            continue
        if verdict.ran:
            losses["Kept running"][verdict.cause] += 1
        elif verdict.attempt.phase is Phase.RUN:
            unstarted[verdict.cause].append(verdict)
        else:
            losses[_STEP_MISSED[verdict.attempt.phase]][verdict.cause] += 1
    for cause, verdicts in unstarted.items():
        activated = flow_of(replace(diagnosis, verdicts=verdicts)).activated
        losses["Ran"] += Counter({cause: activated})
        losses["Activated"] += Counter({cause: len(verdicts) - activated})
    return losses
