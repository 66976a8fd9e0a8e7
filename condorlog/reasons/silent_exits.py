"""A daemon exits with status 4 as it starts. One that cannot open its log does so, and has nowhere to say why."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Reason
from condorlog_parsers.samples import CLAIMED

_SILENT = "exits as soon as it starts and logs nothing, so it probably cannot open its log"
_OWNER = "A log rotation, or a daemon that was run by hand, can leave it owned by root."
_SHADOW_EXITS = s.schedd(
    f"+60 Started shadow for job 1.0 on {CLAIMED}, (shadow pid = 23)", "Shadow pid 23 for job 1.0 exited with status 4"
)


def _check(host: str) -> str:
    return f"On {{{host}}}, check that the condor account can write to this log file and its directory. {_OWNER}"


REASONS = [
    Reason("daemon_log_not_opened", "daemon_crashed", ADMIN,
        when=said("logged_nothing"),
        says=f"it {_SILENT}",
        steps=[Step(_check("daemon_host"), c.local_settings("{DAEMON}_LOG"))],
        sample=s.schedd() | s.log("MasterLog", '+60 Started DaemonCore process "/usr/sbin/condor_schedd", pid and pgroup = 14',
                                  "The SCHEDD (pid 14) exited with status 4")),
    Reason("starter_log_not_opened", "starter_failed", ADMIN,
        when=said("logged_nothing"),
        says=f"the starter {_SILENT}",
        steps=[Step(f"{_check('machine')} Each slot adds its name to this one:", c.settings("startd", "STARTER_LOG"))],
        sample=s.log("StarterLog.slot1", "All jobs have exited... starter exiting")
        | s.startd("+60 slot1: Remote job ID is 1.0", "slot1: State change: claim-activation protocol successful",
                   "Starter pid 24 exited with status 4")),
    Reason("shadow_log_not_opened", "shadow_failed", ADMIN, instead_of="shadow_exception",
        when=said("logged_nothing"),
        says=f"the shadow {_SILENT}",
        steps=[Step(_check("schedd"), c.settings("schedd", "SHADOW_LOG"))],
        sample=_SHADOW_EXITS | s.log("ShadowLog", "** condor_shadow (CONDOR_SHADOW) STARTING UP")),
    Reason("shadow_exits_at_start", "shadow_failed", ADMIN, instead_of="shadow_exception",
        when=said("machine_not_asked"),
        says="the shadow exits as soon as it starts, before it calls the machine",
        steps=[Step(f"The ShadowLog says why. If it has no line from that time, the shadow cannot open it. {_OWNER}",
                    c.settings("schedd", "SHADOW_LOG")), Fetch("shadow", True)],
        sample=_SHADOW_EXITS | s.startd("+90 slot1: Changing state: Owner -> Unclaimed")),
]  # fmt: skip
