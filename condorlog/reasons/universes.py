"""Jobs of the local, scheduler and grid universes wait for something other than a match."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Alone, Lasts, Reason

LOCAL_LIMITS = c.settings(
    "schedd", "START_LOCAL_UNIVERSE", "START_SCHEDULER_UNIVERSE", "MAX_RUNNING_SCHEDULER_JOBS_PER_OWNER"
)

REASONS = [
    Reason("local_start_false", "schedd_limit", ADMIN,
        alone=Alone(Severity.note, headline="The schedd[ on {its_host}] does not start job {job_id}", blocks_jobs=False),
        when=said("local_start_false"),
        says="it is at its limit for jobs of the local or scheduler universe",
        more="Such jobs, and so DAGs, run on the submit host itself. Matchmaking does not apply to them.",
        steps=[Step("Wait for such jobs to end. Or raise the limit, if {schedd} can carry more, and run condor_reconfig.",
                    LOCAL_LIMITS)],
        sample=s.schedd("StartLocalUniverse evaluated to false for job 3.0. Unable to start job.")),
    Reason("local_starter_not_spawned", "starter_failed", ADMIN,
        when=said("local_starter_not_spawned"),
        says="the schedd cannot start a starter for the local universe",
        steps=[Step("On {schedd}, check that this program exists and may be run:", c.settings("schedd", "STARTER_LOCAL"))],
        sample=s.schedd("Can't spawn local starter for job 1.0")),
    Reason("grid_resource_down", "daemon_fault", OWNER,
        alone=Alone(Severity.error, Lasts.UNTIL_RESTART, "Grid universe jobs cannot be handed on", blocks_jobs=False,
                    ended_by="grid_resource_up"),
        when=said("grid_resource_down"),
        says="the gridmanager cannot reach {resource}",
        more="Matchmaking does not apply to such jobs. They stay idle until their grid_resource answers.",
        steps=[Step("Check the job's grid_resource for a wrong name, and that your credential for it is valid. If both "
                    "are right, ask those who run {resource}.", c.Command("condor_q {name} -grid", "schedd"))],
        sample=s.log("GridmanagerLog.alice", "[31] resource ce.example.org is now down")),
]  # fmt: skip
