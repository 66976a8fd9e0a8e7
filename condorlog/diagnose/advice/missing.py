"""Names the log that would tell what these cannot, and the command that fetches it."""

from condorlog.diagnose.advice.commands import command, host_of, name_option
from condorlog.diagnose.pool import Pool
from condorlog.diagnose.results import Step, Verdict
from condorlog.model.daemons import daemon_of
from condorlog.model.identifiers import slot_id


def fetch(pool: Pool, daemon: str, host: str | None, time: int | None = None, slot: str | None = None) -> list[Step]:
    """The step that gets a daemon's log; none if it is here and covers that time."""
    streams = pool.streams(daemon, host) if host else [one for one in pool.aligned.streams if one.daemon == daemon]
    streams = [stream for stream in streams if stream.slot in (None, slot_id(slot)) or slot is None]
    if any(time is None or stream.covers(time) for stream in streams):
        return []
    suffix = f".{slot_id(slot)}" if daemon == "starter" and (slot or "").startswith(("slot", "vm")) else ""
    name, where = daemon_of(daemon).log + suffix, host or host_of(daemon)
    text, endings = f"Add the {name} of {where}, and run condorlog again.", [""]
    if streams and time is not None:
        first, last = min(stream.start for stream in streams), max(stream.end for stream in streams)
        text = f"The {name} of {where} has lines {pool.span(first, last)}. Add the part that covers {pool.when(time)}."
        endings += [".old"] * (time < first)
    if not (host and name_option(host)) or (daemon == "starter" and not suffix):  # condor_fetchlog could not find it
        return [Step(f"{text} It is in the directory that `condor_config_val LOG` prints there.")]
    commands = (
        f"{command('condor_fetchlog', host, daemon.upper() + suffix + ending)} > "
        f"{command(f'{host}-{name}{ending}'.replace('/', '_'))}"
        for ending in endings
    )
    return [Step(f"{text} Copy it from there, or as an administrator:", tuple(commands))]


def missing_for(pool: Pool, verdict: Verdict) -> list[Step]:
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
        if not attempt.by(daemon)
        for step in fetch(pool, daemon, host, time, attempt.slot)
    ]
    if steps:
        return steps
    daemon, host = wanted[-1 if verdict.cause == "starter_failed" else 0]
    where = host or host_of(daemon)
    return [
        Step(
            f"The logs say no more at this debug level. Set {daemon.upper()}_DEBUG = D_FULLDEBUG on {where}, "
            "run condor_reconfig there, and let it happen again."
        )
    ]
