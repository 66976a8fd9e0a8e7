"""What was done to a host just before it began to fail."""

from collections.abc import Iterator

from condorlog.align import Stream
from condorlog.basics.times import HOUR, MINUTE, SECOND
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Quote
from condorlog.events import Event

_DEEDS = {
    "starting_up": "started",
    "reconfigured": "was reconfigured",
    "stop_requested": "was told to stop",
    "shutdown_expression_true": "shut itself down",
    "drain_requested": "was told to drain",
    "negotiator_command_unexpected": "broke off a session over a command that it did not expect",
}


def what_changed(
    pool: Pool, streams: list[Stream], last_success: int | None, first_failure: int
) -> tuple[str, Quote] | None:
    """The latest change between the last success and the first failure, as a phrase and its line."""
    since = first_failure - HOUR if last_success is None else min(last_success, first_failure - MINUTE)
    changes = [
        (event.time, deed, event)
        for stream in streams
        for event, deed in _changes(stream)
        if since <= event.time <= first_failure + SECOND
        and (last_success is not None or event.kind not in ("starting_up", "version") or event.row > 30)
    ]
    changes = [change for change in changes if change[0] >= (last_success or 0) or change[2].kind != "starting_up"]
    if not changes:
        return None
    time, deed, event = max(
        changes, key=lambda change: (change[0], change[2].kind == "version", change[2].id)
    )  # a version is part of a start
    where = f" on {event.log.short_host}" if event.log.host else ""
    return f"the {event.log.daemon}{where} {deed} at {pool.when(time)}", Quote.of(event)


def _changes(stream: Stream) -> Iterator[tuple[Event, str]]:
    version = previous = None
    for event in stream.events({*_DEEDS, "version"}):
        is_own_signal = (previous, event.kind) == ("shutdown_expression_true", "stop_requested")
        previous = event.kind
        if event.kind != "version":
            yield from [(event, _DEEDS[event.kind or ""])] * (not is_own_signal)
            continue
        if version not in (None, event.get("version")):
            yield event, f"went from version {version} to {event.get('version')}"
        version = event.get("version")
