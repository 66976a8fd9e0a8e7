"""Asks the schedd and the collector for the ads of jobs and slots."""

import shlex
from dataclasses import dataclass

from condorlog.events.printouts import Ad
from condorlog.live import tools
from condorlog.live.bundle import Bundle, Subject
from condorlog.live.running import Runner
from condorlog.live.texts import Tail, tail_of
from condorlog.live.tools import Gap, Tool, command_line
from condorlog.model.manifest import Outcome
from condorlog_parsers.ads.ad import text_of
from condorlog_parsers.ads.attributes import parse_ads

_LONGEST_ANSWER = 64 << 20
SLOTS_FILE = "slots.ads"


@dataclass
class Answer:
    """What one query gave. It is filed once it is known which host it is from."""

    name: str
    file: str
    via: str = ""
    text: bytes = b""
    gap: Gap | None = None

    @property
    def n_ads(self) -> int:
        return (b"\n" + self.text).count(b"\nMyType = ")

    @property
    def ads(self) -> list[Ad]:
        return parse_ads(self.text.decode(errors="replace"))

    def file_under(self, host: str, bundle: Bundle) -> None:
        if self.gap:
            bundle.lack(Subject(host, self.name), self.gap, self.via)
        elif self.text.strip():
            bundle.add(Subject(host, self.name), self.file, Tail(self.text), self.via, self.n_ads or None)


@dataclass
class Asker:
    runner: Runner
    schedd: str | None
    pool: str | None

    def job(self, job: str) -> Answer:
        queued = self._ask("the job's ad", "job.ads", tools.JOB, job=job)
        if queued.n_ads:
            return queued
        if queued.gap and queued.gap.outcome is Outcome.TIMED_OUT:
            return queued
        count = "1" if "." in job else str(tools.MOST_JOBS)  # or it reads on to the start of the history
        past = self._ask("the job's history", "history.ads", tools.HISTORY, job=job, count=count)
        if past.n_ads:
            return past
        past.gap = past.gap or Gap(Outcome.NOT_FOUND, "the job is neither in the queue nor in the history")
        return queued if queued.gap else past

    def waiting_jobs(self) -> Answer:
        return self._ask("the ads of idle and held jobs", "jobs.ads", tools.WAITING_JOBS)

    def nodes(self, dag: Ad) -> Answer:
        nodes = f"DAGManJobId == {text_of(dag, 'ClusterId')}"
        return self._ask("the ads of the DAG's nodes", "nodes.ads", tools.NODE_JOBS, nodes=nodes)

    def analysis(self, job: str) -> Answer:
        return self._ask("condor_q's analysis", "better-analyze.txt", tools.ANALYSIS, job=job)

    def slots(self) -> Answer:
        """All or none: against a part of the pool, a job could seem to fit nowhere."""
        for tool in (tools.SLOTS, tools.PARENT_SLOTS):
            answer = self._ask("the slots' ads", SLOTS_FILE, tool)
            if answer.n_ads <= tools.MOST_SLOTS:
                return answer
        answer.gap = Gap(Outcome.LEFT_OUT, f"the pool has over {tools.MOST_SLOTS:,} slots")
        return answer

    def _ask(self, name: str, file: str, tool: Tool, **values: str) -> Answer:
        answer = Answer(name, file)
        try:
            words = command_line(tool, schedd=self.schedd, pool=self.pool, **values)
            answer.via = shlex.join(words)
            tail = tail_of(self.runner.output(words, tool.patience), _LONGEST_ANSWER, of_slots=file == SLOTS_FILE)
            if tail.gap or tail.is_cut:
                raise tail.gap or Gap(Outcome.LEFT_OUT, "the answer is too long")
            answer.text = tail.text
        except Gap as gap:
            answer.gap = gap
        return answer
