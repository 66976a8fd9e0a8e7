"""`load`, and the result that it gives."""

import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from condorlog.basics.errors import InputError
from condorlog.diagnose import Diagnosis
from condorlog.diagnose.spending import Ledger
from condorlog.pipeline import analyse
from condorlog.present.caveats import caveats
from condorlog.present.explain import explanation
from condorlog.present.flow import job_flow
from condorlog.present.output import paths_read, replacing
from condorlog.present.overview import overview
from condorlog.present.page import Page
from condorlog.read import Input
from condorlog.tables.build import table
from condorlog.tables.events import field_table
from condorlog.tables.selection import Selection

if TYPE_CHECKING:
    from distributed import Client
    from matplotlib.figure import Figure


def load(
    source: Input | Iterable[Input],
    *,
    year: int | None = None,
    offsets: Mapping[str, str | timedelta] | None = None,
    limits: bool = True,
    workers: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    client: "Client | None" = None,
) -> "Logs":
    """Reads HTCondor logs and diagnoses them.

    Args:
        source: A file, folder or archive, an open file, or a list of them. A `str` is always a path.
        year: The year in which the logs end, for stamps that have none. By default it is inferred.
        offsets: How far a host's clock is ahead of the negotiator's, as in `{"ep1": "+09:00"}`.
            By default it is inferred.
        limits: False lifts the limits on how much an archive may unpack to.
        workers: How many processes share the work. By default up to one for each core, as the logs' size warrants.
        cache: A folder that keeps the result, so that loading the same logs again is quick.
        client: A `distributed.Client`. Its cluster reads and parses the files, and must see them under the same paths.

    Raises:
        InputError: A path is missing, or nothing in the input was recognised.
    """
    is_one = isinstance(source, str | os.PathLike) or hasattr(source, "read")
    inputs: list[Input] = [source] if is_one else list(source)  # type: ignore[arg-type, list-item]
    if not inputs:
        raise InputError("The list of logs to load is empty.")
    inputs = [os.path.expanduser(one) if isinstance(one, str | os.PathLike) else one for one in inputs]
    cache = None if cache is None else os.path.expanduser(cache)
    return Logs(analyse(inputs, year, offsets, limits, workers=workers, cache=cache, client=client))


class Logs:
    """The diagnosed logs of a pool. Each table is a plain DataFrame, built when it is first used.

    Start with `findings` for what is wrong, `jobs` and `attempts` for who it hit, and `explain` for one story.
    """

    def __init__(self, diagnosis: Diagnosis) -> None:
        self._diagnosis, self._ledger = diagnosis, Ledger(diagnosis.pool)

    @cached_property
    def findings(self) -> pd.DataFrame:
        """One row for each problem, however many attempts it hit; worst first."""
        return table("findings", self._diagnosis, ledger=self._ledger)

    @cached_property
    def jobs(self) -> pd.DataFrame:
        """One row for each job of each schedd, with its state and verdict when the logs end."""
        return table("jobs", self._diagnosis)

    @cached_property
    def attempts(self) -> pd.DataFrame:
        """One row for each rejected request, and for each try of one job on one slot."""
        return table("attempts", self._diagnosis)

    @cached_property
    def machines(self) -> pd.DataFrame:
        """One row for each execute host, with how its tries went and what the failed ones cost."""
        return table("machines", self._diagnosis, ledger=self._ledger)

    @cached_property
    def time_spent(self) -> pd.DataFrame:
        """One row for each job, with its time in spans that do not overlap. NA is for what the input does not show.

        `event_log_would_fill` names the spans that are missing or partial without the job event log.
        """
        return table("time_spent", self._diagnosis, ledger=self._ledger)

    @cached_property
    def users(self) -> pd.DataFrame:
        """One row for each user, with their jobs' time added up, and what failed tries cost them."""
        return table("users", self._diagnosis, ledger=self._ledger)

    @cached_property
    def cycles(self) -> pd.DataFrame:
        """One row for each negotiation cycle."""
        return table("cycles", self._diagnosis)

    @cached_property
    def events(self) -> pd.DataFrame:
        """One row for each log message, known or not, in corrected time order."""
        return table("events", self._diagnosis)

    @cached_property
    def links(self) -> pd.DataFrame:
        """Which events are evidence for which attempts. Merge it with `events` and `attempts`."""
        return table("links", self._diagnosis)

    @cached_property
    def files(self) -> pd.DataFrame:
        """One row for each input file, read or skipped."""
        return table("files", self._diagnosis)

    @cached_property
    def kinds(self) -> pd.DataFrame:
        """The kinds of message in these logs, commonest first, each with the columns that `fields` adds."""
        return table("kinds", self._diagnosis)

    @property
    def warnings(self) -> list[str]:
        """What limits the verdicts: damaged files, logs that were not understood or that do not overlap."""
        return caveats(self._diagnosis.pool)

    def fields(self, kind: str) -> pd.DataFrame:
        """The events of one kind, with its own fields as typed columns. `kinds` lists the kinds."""
        return field_table(self._diagnosis, kind)

    def explain(self, job: str | None = None, *, schedd: str | None = None, machine: str | None = None) -> Page:
        """The story of a job (`"12.0"`), a cluster (`"12"`) or a machine, with evidence and next steps.

        It shows itself at a prompt and in a notebook. In a script, `print` it.
        """
        if not isinstance(job, str | None):
            raise InputError(f"Give the job as text, such as '12.0', not {job!r}: as numbers, 1.10 and 1.1 are one.")
        return explanation(self._diagnosis, Selection(job=job, schedd=schedd, machine=machine))

    def report(self, path: str | os.PathLike[str]) -> None:
        """Writes the timeline report: one HTML file that works offline."""
        from condorlog.present.report import report_html

        with replacing(Path(os.path.expanduser(path)), paths_read(self._diagnosis)) as draft:
            draft.write_text(report_html(self._diagnosis, Selection()), encoding="utf-8")

    def plot_timeline(self) -> "Figure":
        """A lane for each machine, with its tries coloured by outcome. Gives a matplotlib figure."""
        from condorlog.present import plots

        return plots.timeline(self.attempts, self.cycles)

    def plot_flow(self) -> "Figure":
        """How many jobs came to each step, and why the others did not. Gives a matplotlib figure."""
        from condorlog.present import plots

        return plots.flow(job_flow(self._diagnosis).steps)

    def plot_cycles(self) -> "Figure":
        """Each negotiation cycle's matches, rejections and length. Gives a matplotlib figure."""
        from condorlog.present import plots

        return plots.cycles(self.cycles)

    def __repr__(self) -> str:
        return str(overview(self._diagnosis, Selection()))

    def _repr_html_(self) -> str:
        return overview(self._diagnosis, Selection())._repr_html_()
