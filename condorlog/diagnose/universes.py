"""What may keep a job waiting that no daemon's main log names: it may be of a universe that is never matched."""

from collections.abc import Iterator

from condorlog.basics.words import counted
from condorlog.diagnose.explanation import Point
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Quote
from condorlog.model import commands as c
from condorlog.model.identifiers import job_id
from condorlog.model.steps import OWNER, Step
from condorlog.reasons.universes import LOCAL_LIMITS

_GRID = "matchmaking does not apply: the gridmanager hands it to another system, and the GridmanagerLog says how."
_GRID_STATE = c.job_attributes("GridResource", "GridJobStatus")
_GRID_STEPS = [
    Step(
        "For a grid job, see where it was sent, and its state there:",
        c.job_attributes("GridResource", "GridJobStatus"),
        who=OWNER,
    ),
    Step("Read its lines in the owner's GridmanagerLog. This shows the folder:", c.settings("schedd", "LOG")),
]


def grid_job(pool: Pool, job: str) -> tuple[Point, list[Step]] | None:
    streams = pool.all_streams("gridmanager")
    lines = [line for stream in streams for line in stream.events({"grid_job"}) if job_id(line.get("job_id")) == job]
    return (Point(f"It is a grid universe job, so {_GRID}", [Quote.of(lines[-1])]), _GRID_STEPS[:1]) if lines else None


def other_universes(pool: Pool, schedd: str | None) -> Iterator[tuple[Point, list[Step]]]:
    """The schedd logs neither that its limits hold such a job back, nor which jobs are of the grid universe."""
    local = (one.attempt for one in pool.local_runs if schedd in (None, one.attempt.schedd))
    if n_running := sum(attempt.end is None for attempt in local):
        text = (
            "If it is a DAG, or of the local or scheduler universe, matchmaking does not apply to it. The schedd runs "
            f"{counted(n_running, 'such job')}, and starts more only while START_LOCAL_UNIVERSE or "
            "START_SCHEDULER_UNIVERSE is true."
        )
        yield Point(text), [Step("See the schedd's limits on those universes:", LOCAL_LIMITS, who=OWNER)]
    streams = pool.streams("schedd", schedd) if schedd else pool.all_streams("schedd")
    if any("grid_manager" in log.kinds for stream in streams for log in stream.logs):
        yield Point(f"This schedd also has grid universe jobs. If it is one, {_GRID}"), _GRID_STEPS
