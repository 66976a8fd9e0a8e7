"""Names the log that would tell what these cannot, and the command that fetches it."""

from condorlog.diagnose.finding import Step, command
from condorlog.diagnose.scene import Scene
from condorlog.diagnose.verdict import Verdict
from condorlog.identifiers import slot_id

_LOG_OF = {
    "negotiator": "NegotiatorLog",
    "schedd": "SchedLog",
    "shadow": "ShadowLog",
    "startd": "StartLog",
    "starter": "StarterLog",
    "master": "MasterLog",
    "collector": "CollectorLog",
}
_PLACE_OF = {
    "negotiator": "the central manager",
    "collector": "the central manager",
    "schedd": "the submit host",
    "shadow": "the submit host",
}


def fetch(scene: Scene, daemon: str, host: str | None, time: int | None = None, slot: str | None = None) -> list[Step]:
    """The step that gets a daemon's log; none if it is here and covers that time."""
    streams = (
        [stream for stream in scene.aligned.streams if stream.daemon == daemon and host in (None, stream.name)]
        if host is None
        else scene.streams(daemon, host)
    )
    streams = [stream for stream in streams if None in (stream.slot, slot_id(slot)) or stream.slot == slot_id(slot)]
    if any(time is None or stream.covers(time) for stream in streams):
        return []
    suffix = f".{slot_id(slot)}" if daemon == "starter" and slot_id(slot) else ""
    name, where = _LOG_OF[daemon] + suffix, host or _PLACE_OF.get(daemon, "the execute host")
    text = f"Add the {name} of {where} and run condorlog again."
    kinds = [daemon.upper() + suffix]
    if streams and time is not None:
        first, last = min(stream.start for stream in streams), max(stream.end for stream in streams)
        text = f"The {name} of {where} runs {scene.span(first, last)}. Add the part that covers {scene.when(time)}."
        kinds += [f"{kinds[0]}.old"] if time < first else []
    if host is None or host.startswith("-"):
        return [Step(f"{text} `condor_config_val {daemon.upper()}_LOG` there says where it is.")]
    saved = (f"{host}-{name}{'.old' if kind.endswith('.old') else ''}".replace("/", "_") for kind in kinds)
    return [
        Step(
            text,
            tuple(
                f"{command('condor_fetchlog', host, kind)} > {command(file)}"
                for kind, file in zip(kinds, saved, strict=True)
            ),
        )
    ]


def missing_for(scene: Scene, verdict: Verdict) -> list[Step]:
    """What would name the cause of an attempt, or give its reason."""
    attempt, time = verdict.attempt, verdict.attempt.time
    wanted: list[tuple[str, str | None]]
    if verdict.stage == "match":
        wanted = [("schedd", attempt.schedd), ("startd", attempt.machine)]
    elif verdict.stage == "claim" or verdict.cause == "activation_refused":
        wanted = [("startd", attempt.machine)]
    elif verdict.cause == "shadow_exception":
        wanted = [("shadow", attempt.schedd)]
    else:
        wanted = [("startd", attempt.machine), ("starter", attempt.machine)] + [("shadow", attempt.schedd)] * (
            verdict.cause == "unknown"
        )
    steps = [
        step
        for daemon, host in wanted
        if not getattr(attempt, f"by_{daemon}")
        for step in fetch(scene, daemon, host, time, attempt.slot)
    ]
    if steps:
        return steps
    daemon, host = wanted[-1 if verdict.cause == "starter_failed" else 0]
    where = host or _PLACE_OF.get(daemon, "the execute host")
    return [
        Step(
            f"The logs say no more at this debug level. Set {daemon.upper()}_DEBUG = D_FULLDEBUG on {where}, run condor_reconfig there, and let it happen again."
        )
    ]
