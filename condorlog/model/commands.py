"""The commands that advice prints, each defined once, with what it can cost. condorlog runs none of them."""

from typing import NamedTuple


class Command(NamedTuple):
    line: str
    """Its words. `{name}` gives `-name HOST` for the daemon, and `{host}` the bare name, if the logs have one.

    Any other value in braces is needed, or the command is left out. A word in [brackets] is left out by itself,
    or repeated if its value is a list with commas.
    """
    daemon: str | None = None
    """The daemon that it asks, which may be `{caller}`, `{callee}` or `{daemon}`."""
    warning: str = ""
    """Added to every step that prints it."""


def settings(daemon: str, *names: str) -> Command:
    """Asks a running daemon for its own values, and where each was set."""
    return Command(f"condor_config_val {{name}} -{daemon} -verbose {' '.join(names)}", daemon)


def local_settings(*names: str) -> Command:
    """Reads the configuration of the host that it is run on, which works while its daemons are down."""
    return Command(f"condor_config_val -verbose {' '.join(names)}")


def slots(*attributes: str) -> Command:
    return Command(f"condor_status -af Name {' '.join(attributes)}")


def job_attributes(*attributes: str) -> Command:
    return Command(f"condor_q {{name}} {{job}} -af:l {' '.join(attributes)}", "schedd")


def job_expressions(*attributes: str) -> Command:
    """As they are written, and not what they evaluate to."""
    return Command(f"condor_q {{name}} {{job}} -af:lr {' '.join(attributes)}", "schedd")


def edit_job(attribute: str, value: str) -> Command:
    """Write a placeholder as <NAME>, which condor_qedit refuses. It would take a bare word for an attribute."""
    return Command(f"condor_qedit {{name}} {{job}} {attribute} {value}", "schedd")


def ping(level: str) -> Command:
    return Command(f"condor_ping -verbose -type {{CALLEE}} {{name}} {level}", "{callee}")


# Without a job, condor_q shows only the caller's own, so {jobs} is then -allusers.
QUEUE = Command("condor_q {name} {jobs}", "schedd")
ANALYZE = Command("condor_q {name} {jobs} -better-analyze", "schedd")
ANALYZE_ON_SLOT = Command("condor_q {name} {jobs} -better-analyze {on_slot}", "schedd")
ANALYZE_SLOTS = Command("condor_q {name} {jobs} -better-analyze -reverse", "schedd")
SHOW_HOLD = Command("condor_q {name} {jobs} -hold -af:j HoldReason", "schedd")  # the table may cut the reason short
JOB_AD = Command("condor_q {name} {job} -long", "schedd")
SLOT_ADS = Command("condor_status -long")
TOTALS = Command("condor_q {name} -totals", "schedd")
REMOVE_REASON = Command("condor_history {name} {job} -limit 1 -af RemoveReason", "schedd")
HISTORY = Command("condor_history {name} {job} -limit 1", "schedd")
RELEASE = Command("condor_release {name} {job}", "schedd")
SUBMIT_DAG = Command("condor_submit_dag -update_submit [{dag_files}]")
DAGS = Command("condor_q {name} -dag -nobatch", "schedd")
POOL_TOTALS = Command("condor_status -total")
PRIORITIES = Command("condor_userprio -all")
QUOTAS = Command("condor_userprio -quotas")
RUNNING_DAEMONS = Command("condor_who -daemons")
STOP_NEW_JOBS = Command("condor_off -peaceful -startd -name {full_machine}", warning="Running jobs will finish first.")
CANCEL_DRAIN = Command("condor_drain -cancel {full_machine}")
START_STARTD = Command("condor_on -startd -name {full_machine}")
RESTART_STARTD = Command(
    "condor_restart -peaceful -daemon startd -name {full_machine}",
    warning="It takes no new jobs until its running jobs have finished. A job that is stuck holds up the restart.",
)
VERSIONS = Command("condor_status -any -af MyType Name CondorVersion")
