"""The faults whose lines name a job, and belong to none of its attempts."""

from typing import NamedTuple

from condorlog.basics.words import sentence
from condorlog.diagnose.case import Case
from condorlog.diagnose.daemons.standing import case_of, lines_alone
from condorlog.diagnose.pool import Pool
from condorlog.events import Event
from condorlog.model.causes import CAUSES
from condorlog.model.daemons import Host, daemon_of
from condorlog.model.identifiers import job_id


class Mention(NamedTuple):
    case: Case
    line: Event

    @property
    def text(self) -> str:
        alone = self.case.reason and self.case.reason.alone
        headline = self.case.text((alone and alone.headline) or CAUSES[self.case.cause].headline)
        return " ".join([sentence(f"{headline}: {self.case.says}"), *self.case.more])


def mentions_of(pool: Pool, schedd: str | None, job: str | None) -> list[Mention]:
    """The latest line for each reason. Only on a submit host does a job's ID say whose job it is."""
    known = pool.jobs.get((schedd, job or ""))
    attempts = pool.attempts(known.attempt_ids) if known else []
    told = {clue.event_id for one in attempts if one.reason for clue in Case.of_verdict(pool, one).matched}
    found = []
    for stream in pool.aligned.streams:
        is_submit_side = stream.daemon is None or daemon_of(stream.daemon).host is Host.SUBMIT
        if is_submit_side and (None in (schedd, stream.name) or schedd == stream.name):
            for reason, lines in lines_alone(stream):
                own = [line for line in lines if job_id(line.get("job_id")) == job]
                if own and own[-1].id not in told:
                    found.append(Mention(case_of(pool, stream, reason, own[-1]), own[-1]))
    return found
