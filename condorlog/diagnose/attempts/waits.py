"""Runs that have their slot and stand still: in the queue for file transfers, or suspended."""

from condorlog.diagnose.attempts.ruling import Revised, Ruling
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import LIKELY, Verdict
from condorlog.events import Event
from condorlog.model.clues import Clue
from condorlog.model.identifiers import slot_id


def transfer_queues(coverage: Coverage, verdicts: list[Verdict]) -> Revised:
    """The schedd counts the uploads that wait. They are those of the latest runs whose input has not arrived."""
    for stream in coverage.all_streams("schedd"):
        for load in stream.logs[-1].events_at(stream.logs[-1].rows({"transfer_queue_load"})[-1:]):
            if n_waiting := int(load.phrases.get("uploads_waiting", {}).get("n_waiting", 0)):
                own = (one for one in verdicts if one.attempt.schedd == stream.name and one.attempt.time <= load.time)
                waiting = list(filter(_lacks_its_input, own))[-n_waiting:]
                yield from ((verdict, Ruling("transfer_queued", LIKELY, (load,))) for verdict in waiting)


def _lacks_its_input(verdict: Verdict) -> bool:
    shadow, starter = verdict.attempt.by("shadow"), verdict.attempt.by("starter")
    is_open = verdict.attempt.end is None and shadow.has("run_accepted") and not verdict.is_failure
    return is_open and not shadow.has("transfer_completed") and not starter.has("job_launching")


def suspended_runs(coverage: Coverage, verdicts: list[Verdict]) -> Revised:
    """Runs that the machine's policy has suspended, and not resumed by the end of its log."""
    for stream in coverage.all_streams("startd"):
        if any("suspended" in log.kinds for log in stream.logs):
            suspended: dict[str | None, Event] = {}
            for event in stream.events({"suspended", "activity_changed", "state_changed"}):
                if event.kind == "suspended":
                    suspended[slot_id(event.get("slot"))] = event
                elif event.get("activity") != "Suspended":
                    suspended.pop(slot_id(event.get("slot")), None)
            for verdict in verdicts if suspended else ():
                startd = verdict.attempt.by("startd")
                is_open = verdict.cause == "ok" and verdict.attempt.end is None and startd.stream is stream
                if is_open and (line := suspended.get(slot_id(startd.slot))):
                    yield verdict, Ruling("ok", LIKELY, (line,), clues=(Clue("still_suspended"),))
