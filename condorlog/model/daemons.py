"""HTCondor's daemons: the log that each writes, the host that it runs on, and the part that it plays."""

from enum import Enum
from typing import NamedTuple

from condorlog.basics.times import MINUTE

AD_LIFETIME = 15 * MINUTE
"""For how long a collector keeps an ad that is not renewed, by default."""


class Host(Enum):
    """The value names such a host where the logs give no name."""

    CENTRAL_MANAGER = "the central manager"
    SUBMIT = "the submit host"
    EXECUTE = "the execute host"
    ANY = "that host"


class Daemon(NamedTuple):
    name: str
    log: str
    """Its log's usual file name."""
    host: Host = Host.ANY
    other_logs: tuple[str, ...] = ()
    """Other names that HTCondor or people give to its logs."""
    is_followed: bool = False
    """`correlate/followers/` has a module of its name, which says what it did in each attempt."""
    has_rules: bool = False
    """Enough of its messages are its own to tell its log by them, whatever the file is called."""
    parent: str | None = None
    """The daemon that starts one of these for each job."""
    is_long_lived: bool = True
    """It is meant to keep running, so a fresh start without a shutdown shows a crash."""


# The followed daemons stand in the order in which a job meets their hosts.
DAEMONS = {
    daemon.name: daemon
    for daemon in (
        Daemon("negotiator", "NegotiatorLog", Host.CENTRAL_MANAGER, ("NegotLog", "MatchLog"), True, True),
        Daemon("schedd", "SchedLog", Host.SUBMIT, ("ScheddLog",), True, True),
        Daemon("shadow", "ShadowLog", Host.SUBMIT, (), True, True, parent="schedd", is_long_lived=False),
        Daemon("startd", "StartLog", Host.EXECUTE, ("StartdLog",), True, True),
        Daemon("starter", "StarterLog", Host.EXECUTE, (), True, True, parent="startd", is_long_lived=False),
        Daemon("dagman", "dagman.out", Host.SUBMIT, has_rules=True, is_long_lived=False),
        Daemon("collector", "CollectorLog", Host.CENTRAL_MANAGER),
        Daemon("master", "MasterLog", has_rules=True),
        Daemon("shared_port", "SharedPortLog"),
        Daemon("job_router", "JobRouterLog"),
        Daemon("defrag", "DefragLog"),
        Daemon("credd", "CredLog"),
        Daemon("kbdd", "KbdLog"),
        Daemon("had", "HADLog"),
        Daemon("gangliad", "GangliadLog"),
        Daemon("procd", "ProcLog", is_long_lived=False),
        Daemon("gridmanager", "GridmanagerLog", Host.SUBMIT, is_long_lived=False),
        Daemon("schedd_audit", "SchedAuditLog", Host.SUBMIT, is_long_lived=False),
        Daemon("transfer_stats", "XferStatsLog", is_long_lived=False),
    )
}

JOB_EVENTS = "job_events"
"""Stands for the writer of a job event log, to which the schedd and the shadows both add."""

MAIN_LOGS = {name: daemon.log for name, daemon in DAEMONS.items() if daemon.is_followed and not daemon.parent}
"""Together these name nearly every cause."""


def daemon_of(name: str | None) -> Daemon:
    """A log's banner can name a daemon that is not listed here, and an excerpt may name none."""
    return DAEMONS.get(name or "") or Daemon(name or "", "log", is_long_lived=name is not None)
