"""The schedd cannot accept a job, make it, or prepare its start."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.codes import FactoryPause
from condorlog.model.steps import ADMIN, OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import LAST, Alone, Lasts, Reason
from condorlog_parsers.samples import SLOT1, USER

_FACTORIES = c.Command("condor_q {name} {cluster} -factory", "schedd")


def _happened(severity: Severity, headline: str, at_least: int = 1) -> Alone:
    """For what befalls single jobs, and says nothing about the schedd's others."""
    return Alone(severity, headline=headline, at_least=at_least, blocks_jobs=False, matters_afterwards=True)


_NOT_SUBMITTED = _happened(Severity.note, "The schedd on {schedd} refused a submission")

REASONS = [
    Reason("factory_paused", "schedd_limit", OWNER,
        alone=_happened(Severity.note, "The schedd on {schedd} stopped materializing jobs"),
        when=said("factory_paused", code=(FactoryPause.HELD, FactoryPause.INVALID)),
        says="the job factory of cluster {cluster} was paused",
        steps=[Step("See whether it still is, and why. If the cluster was held, condor_release resumes it.", _FACTORIES)],
        sample=s.schedd("Pausing job factory 1 job.digest code=1")),
    Reason("factory_failed", "schedd_limit", OWNER,
        alone=_happened(Severity.warning, "The schedd on {schedd} cannot materialize jobs"),
        when=said("factory_failed"),
        says="the submit digest of cluster {cluster} cannot be used[ ({error})]",
        steps=[Step("See how many jobs were made. Fix what the error names, and submit the others again.", _FACTORIES)],
        sample=s.schedd("failed to load job factory 1 submit digest /var/lib/condor/spool/1/condor_submit.1.digest : No such file")),
    Reason("request_not_a_number", "no_match", OWNER,
        alone=_happened(Severity.warning, "The schedd on {schedd} throws away the matches of job {job_id}"),
        when=said("request_not_a_number"),
        says="the job's request for {resource} does not give a number",
        steps=[Step("Look for quotes or an undefined attribute in it, and correct it with condor_qedit.",
                    c.Command("condor_q {name} {job_id} -af:lr RequestMemory RequestDisk", "schedd"))],
        sample=s.schedd(f"No memory request in job 1.0, skipping match to partitionable slot {SLOT1}")),
    Reason("local_start_undefined", "schedd_limit", ADMIN,
        alone=_happened(Severity.warning, "The schedd on {schedd} does not start job {job_id}"),
        when=said("local_start_undefined"),
        says="its {attribute} is neither true nor false for the job",
        steps=[Step("Guard the expression against undefined attributes, and run condor_reconfig on {schedd}.",
                    c.settings("schedd", "START_LOCAL_UNIVERSE", "START_SCHEDULER_UNIVERSE"))],
        sample=s.schedd("The schedd's StartLocalUniverse attribute could not be evaluated for job 1.0. Unable to start job")),
    Reason("flock_lists_differ", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, Lasts.UNTIL_RESTART, "The schedd on {schedd} has turned flocking off"),
        when=said("flock_lists_differ"),
        says="FLOCK_COLLECTOR_HOSTS and FLOCK_NEGOTIATOR_HOSTS differ in length",
        steps=[Step("Give both one entry for each pool, or set only FLOCK_TO. Then run condor_reconfig on {schedd}.",
                    c.settings("schedd", "FLOCK_TO", "FLOCK_COLLECTOR_HOSTS", "FLOCK_NEGOTIATOR_HOSTS"))],
        sample=s.schedd("FLOCK_COLLECTOR_HOSTS and FLOCK_NEGOTIATOR_HOSTS lists are not the same size.Flocking disabled.")),
    Reason("preparation_failed", "daemon_fault", ADMIN,
        alone=_happened(Severity.warning, "The schedd on {schedd} could not prepare a job"),
        when=said("preparation_failed"),
        says='the task {task} failed with "{error}"',
        steps=[Step("Fix what the error names. If it is about credentials, read the CredLog on {schedd}. This lists the "
                    "jobs that were held:", c.SHOW_HOLD)],
        sample=s.schedd("Preparing task 'credentials' (res=-1) error: no token was stored")),
    # The line comes every ten seconds, and one or two are usual.
    Reason("credmon_slow", "daemon_fault", ADMIN,
        alone=_happened(Severity.warning, "The {daemon}[ on {its_host}] gave up waiting for credentials"),
        when=said("credentials_awaited", seconds=0),
        says="the credential monitor (credmon) did not refresh them in time",
        steps=[Step("On {daemon_host}, check that the credmon runs, and read its log.", c.RUNNING_DAEMONS,
                    c.local_settings("DAEMON_LIST", "SEC_CREDENTIAL_DIRECTORY_OAUTH", "SEC_CREDENTIAL_DIRECTORY_KRB"))],
        sample=s.schedd("OAuth User credentials not up-to-date.  Will wait up to 0 more seconds.")),
    Reason("credmon_awaited", "daemon_fault", ADMIN, priority=LAST,
        alone=Alone(Severity.note, headline="The {daemon}[ on {its_host}] waits for credentials", blocks_jobs=False),
        when=said("credentials_awaited"),
        says="the credential monitor (credmon) has not refreshed them yet",
        steps=[Step("A short wait is usual. If it goes on, check on {daemon_host} that the credmon runs.", c.RUNNING_DAEMONS)],
        sample=s.schedd("OAuth User credentials not up-to-date.  Will wait up to 20 more seconds.")),
    Reason("spool_not_created", "daemon_fault", ADMIN,
        alone=_happened(Severity.warning, "The schedd on {schedd} cannot spool the files of job {job_id}"),
        when=said("spool_not_created"),
        says="{path} cannot be created ({error})",
        steps=[Step("On {schedd}, check that SPOOL has free space and inodes, and that the user condor may write to it.",
                    c.settings("schedd", "SPOOL"))],
        sample=s.schedd("Failed to create spool directory for job 1.0: mkdir(/var/lib/condor/spool/1/0): No space left on device (errno 28)")),
    Reason("no_pipe_for_shadow", "shadow_failed", ADMIN,
        alone=Alone(Severity.error, headline="The schedd on {schedd} cannot start shadows", matters_afterwards=True),
        when=said("shadow_pipe_failed"),
        says="it cannot open a pipe, and has probably run out of file descriptors",
        steps=[Step("Raise the schedd's limit on open files. That takes effect at its next restart.",
                    c.settings("schedd", "SCHEDD_MAX_FILE_DESCRIPTORS"))],
        sample=s.schedd("ERROR: Can't create DC pipe for writing job ClassAd to the shadow, aborting")),
    Reason("queue_limit_reached", "schedd_limit", OWNER, alone=_NOT_SUBMITTED,
        when=said("queue_limit_reached"),
        says="it would have exceeded {setting}[ for {user}]",
        steps=[Step("Submit fewer jobs at once. With max_materialize or max_idle, the schedd makes them a few at a time."),
               Step("Or raise the limit, if {schedd} has the memory for a longer queue.", c.settings("schedd", "{setting}"),
                    who=ADMIN)],
        sample=s.schedd(f"NewProc(): MAX_JOBS_PER_OWNER exceeded for {USER}, submit failed.  Current total is 100.  Limit is 100.")),
    Reason("user_disabled", "schedd_limit", ADMIN, alone=_NOT_SUBMITTED,
        when=said("user_disabled"),
        says="an administrator has disabled the user {user}",
        steps=[Step("See why. If that no longer holds, condor_qusers -enable lets the user submit again.",
                    c.Command("condor_qusers {name} -long {user}", "schedd"))],
        sample=s.schedd(f"NewCluster(): rejecting attempt by disabled user {USER} to submit a job. Over quota")),
    Reason("dedicated_claim_unused", "schedd_limit", ADMIN,
        alone=Alone(Severity.note, headline="The dedicated scheduler on {schedd} gives slots back", blocks_jobs=False),
        when=said("dedicated_claim_unused"),
        says="no parallel job could use them within UNUSED_CLAIM_TIMEOUT, {seconds} s",
        steps=[Step("That is usual after the last parallel job. If one is idle, it loses nodes before it has them all. A "
                    "longer time helps, and keeps those slots from other jobs.", c.settings("schedd", "UNUSED_CLAIM_TIMEOUT"))],
        sample=s.schedd(f"Resource {SLOT1} has been unused for 610 seconds, limit is 600, releasing")),
    Reason("dedicated_query_failed", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, headline="The schedd on {schedd} cannot start parallel jobs", blocks_jobs=False),
        when=said("dedicated_query_failed"),
        says="it cannot get the list of dedicated slots from the collector",
        steps=[Step("On {schedd}, check that the collector answers, and lets this host read.",
                    c.local_settings("COLLECTOR_HOST"), c.POOL_TOTALS)],
        sample=s.schedd("ERROR: Can't get resources, aborting handleDedicatedJobs")),
    Reason("negotiator_not_heard", "negotiator_down", ADMIN,
        alone=Alone(Severity.warning, headline="The schedd on {schedd} claims its own machine's slots"),
        when=said("negotiator_gone"),
        says="no negotiator has contacted it for a long time",
        steps=[Step("Check that the negotiator runs, and can reach {schedd}.", c.Command("condor_status -negotiator")),
               Fetch("negotiator")],
        sample=s.schedd("Negotiator gone, trying to use our local startd")),
    Reason("negotiator_breaks_off", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline="Negotiation with {schedd} breaks off", at_least=3, blocks_jobs=False),
        when=said("negotiation_broke"),
        says="the negotiator hangs up before it is done",
        steps=[Step("A slow schedd runs into the negotiator's time limits. The NegotiatorLog says whether that is why.",
                    c.settings("negotiator", "NEGOTIATOR_TIMEOUT")), Fetch("negotiator")],
        sample=s.schedd(*s.every_minute("Can't receive request from negotiator"))),
]  # fmt: skip
