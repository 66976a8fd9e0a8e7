"""Names the log that would tell what these cannot, and the command that fetches it."""

from shlex import quote

from condorlog.correlate.accounts import MATCH, NEGOTIATION, REJECTION, RUN
from condorlog.diagnose.case import Case, is_usable
from condorlog.diagnose.pool import Coverage
from condorlog.diagnose.results import Advice
from condorlog.model.clues import has
from condorlog.model.commands import ANALYZE
from condorlog.model.daemons import Host, daemon_of
from condorlog.model.identifiers import slot_id
from condorlog.model.manifest import Outcome
from condorlog.model.steps import ADMIN, OWNER

_OF_A_GLIDEIN = (
    "Ask whoever runs the glideins for the StartLog and StarterLog of the one on {}. Then run condorlog on those too."
)


def fetch(
    pool: Coverage, daemon: str, host: str | None, time: int | None = None, slot: str | None = None
) -> list[Advice]:
    """The step that gets a daemon's log; none if it is here and covers that time."""
    streams = pool.streams(daemon, host) if host else pool.all_streams(daemon)
    streams = [stream for stream in streams if stream.slot in (None, slot_id(slot)) or slot is None]
    if any(time is None or stream.covers(time) for stream in streams):
        return []
    if advice := _if_not_collected(pool, daemon, host):
        return [advice]
    if host in pool.aligned.names.glideins and daemon_of(daemon).host is not Host.SUBMIT:
        return [Advice(_OF_A_GLIDEIN.format(host), (), OWNER if _has_only_event_logs(pool) else ADMIN)]
    suffix = f".{slot_id(slot)}" if daemon == "starter" and (slot or "").startswith(("slot", "vm")) else ""
    name, where = daemon_of(daemon).log + suffix, host or daemon_of(daemon).host.value
    text, endings = f"Add the {name} of {where}, and run condorlog again.", [""]
    is_for_owner = _has_only_event_logs(pool)
    if is_for_owner:
        since = f" from about {pool.when(time)}" if time and not pool.is_undated else ""
        text = f"Ask an administrator for the {name} of {where}{since}."
    if streams and time is not None:
        first, last = min(stream.start for stream in streams), max(stream.end for stream in streams)
        text = f"The {name} of {where} has lines {pool.span(first, last)}. Add the part that covers {pool.when(time)}."
        endings += [".old"] * (time < first)
    if not (host and is_usable(host)) or (daemon == "starter" and not suffix):  # condor_fetchlog could not find it
        if is_for_owner:
            return [Advice(f"{text} Then run condorlog on both logs.", (), OWNER)]
        return [Advice(f"{text} To find the file, run `condor_config_val LOG` on that host.")]
    commands = (
        f"condor_fetchlog {quote(host)} {quote(daemon.upper() + suffix + ending)} > "
        + quote(f"{host}-{name}{ending}".replace("/", "_"))
        for ending in endings
    )
    if is_for_owner:
        return [Advice(f"{text} Then run condorlog on both logs. They can fetch it with:", tuple(commands), OWNER)]
    return [
        Advice(
            f"{text} Copy the file from that host, or as an administrator fetch it under a name not yet in use:",
            tuple(commands),
        )
    ]


def _has_only_event_logs(pool: Coverage) -> bool:
    """Then the reader is a job's owner, who cannot read the daemons' logs."""
    return bool(pool.aligned.event_streams) and all(stream.daemon == "dagman" for stream in pool.aligned.streams)


def _if_not_collected(pool: Coverage, daemon: str, host: str | None) -> Advice | None:
    """`collect` has tried condor_fetchlog already. The words are the same for all logs of a host, so they come once."""
    for manifest in filter(None, (file.manifest for file in pool.aligned.files)):
        for gap in manifest.gaps:
            if gap.daemon != daemon or host not in (None, gap.host, gap.host.rpartition("@")[2]):
                continue
            text = f"The logs of {pool.short(gap.host)} would tell more"
            if gap.outcome is Outcome.DENIED:
                words = ("why", manifest.job) if manifest.job else ("collect", "-o", "logs.tar.gz")
                return Advice(f"{text}, and only an administrator may fetch them:", (manifest.command(*words),))
            if gap.outcome in (Outcome.UNREACHABLE, Outcome.TIMED_OUT):
                return Advice(f"{text}, but did not come. See whether that host is up. If it is, try again with --ssh.")
            if gap.outcome is Outcome.ROTATED_AWAY:
                return Advice(f"{text}, but their lines of that time have been rotated away.")
    return None


def missing_logs(case: Case) -> list[Advice]:
    """What would name the cause of a failure, or give its reason."""
    attempt = case.attempt
    if attempt is None:
        ask = Advice("Ask the schedd about it.", tuple(filter(None, [case.command(ANALYZE)])), OWNER)
        if _has_only_event_logs(case.coverage) and not (case.job and case.job.analysis):
            text = "An event log does not show why a job waits. Save this command's output, and run condorlog on both:"
            return [ask._replace(text=text)]
        return [*fetch(case.coverage, "negotiator", None), *fetch(case.coverage, "schedd", case.schedd)] or [ask]
    if attempt.phase in (NEGOTIATION, REJECTION):
        wanted = ["negotiator", "schedd"]
    elif attempt.phase is MATCH:
        wanted = ["schedd", "startd"]
    elif attempt.phase is not RUN or case.cause == "activation_refused":
        wanted = ["startd"]
    else:
        wanted = ["shadow"] if case.cause == "shadow_exception" else ["startd", "starter", "shadow"]
        wanted = wanted if case.cause in ("shadow_exception", "unknown") else wanted[:2]
    if attempt.is_only_in_event_log:  # one log is enough to ask for
        wanted = [{"starter_failed": "starter", "unknown": "shadow"}.get(case.cause, wanted[0])]
    absent = (daemon for daemon in wanted if not attempt.by(daemon))
    steps = [
        step for one in absent for step in fetch(case.coverage, one, case.host_of(one), attempt.time, attempt.slot)
    ]
    if (not steps or attempt.is_only_in_event_log) and has(case.clues, "starting", "in_a_loop"):
        return [Advice("Collect the logs again in a few minutes, once the job has started or failed.")]
    daemon = wanted[-1 if case.cause == "starter_failed" else 0]
    where = case.host_of(daemon) or daemon_of(daemon).host.value
    setting = f"{daemon.upper()}_DEBUG = D_FULLDEBUG"
    more = f"For more, set {setting} on {where}, run condor_reconfig there, and let it happen again."
    return steps or [Advice(more)] * (not has(case.clues, "unusual_line"))
