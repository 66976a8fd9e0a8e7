"""Why a job was not launched, or lost its place: wrappers, hooks, containers, credentials and the scratch directory."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import written_by

_PROGRAM = [
    *says("wrapper_unusable", "23.9", "Cannot find/execute USER_JOB_WRAPPER file {path=/opt/site/wrapper}"),
    *says("wrapper_used", "23.9", "Using wrapper {path=/opt/site/wrapper} to exec {/bin/sleep 2}"),
    *says(
        "arguments_unreadable",
        "23.9",
        "Failed to read job arguments from JobAd. Aborting OsProc::StartJob: {error=Unbalanced quote}",
        "Failed to read job arguments from job ad: '{error=Unbalanced quote}'.",
    ),
    *says(
        "environment_unreadable", "23.9", "Aborting {OSProc|DockerProc}::StartJob: {error=Invalid environment in job}"
    ),
    *says("prescript_not_started", "23.9", "Failed to start prescript, exiting"),
    *says(
        "setup_problem",
        "23.9",
        "ERROR in StarterHookMgr::tryHookPrepareJob{|_implementation}: {reason=failed to execute PREPARE_JOB (/opt/hook)}",
    ),
]

_SANDBOX = [
    *says("account_unusable", "23.9", 'ERROR: Could not initialize user_priv as "{user=nobody}"'),
    *says(
        "scratch_not_owned", "25.14", "couldn't chown dir {path=/var/lib/condor/execute/dir_27}: {error=Not permitted}"
    ),
    *says("volume_not_made", "25.14", "Failed to setup LVM filesystem for job: {error=Insufficient free space}"),
    *says("scratch_gone", "23.9", "Scratch execute directory disappeared unexpectedly, declining to put job on hold."),
    *says(
        "thin_pool_full",
        "23.9",
        "ERROR: Underlying thin pool is out of space and not recovering; evicting this job but not holding it.",
    ),
    *says(
        "mount_point_missing",
        "23.9",
        "Unable to add mapping {/var/lib/condor/execute/dir_27} -> {/scratch} because {path=/scratch} doesn't exist.",
    ),
    *says("cgroup_not_made", "23.9", "Cannot mkdir {path=/sys/fs/cgroup/htcondor/slot1}, failing to use cgroups"),
]

_CONTAINERS = [
    *says(
        "container_test_failed", "23.9", "Non zero return code 255 from singularity test of {/usr/bin/singularity test}"
    ),
    *says("container_output", "23.9", "singularity output was {FATAL: container creation failed}"),
    *says(
        "singularity_absent",
        "23.9",
        "Singularity job has been requested but singularity does not appear to be configured on this host.",
    ),
    *says("image_unnamed", "23.9", "Singularity support was requested but unable to determine the image to use."),
    *says(
        "container_not_created",
        "23.9",
        "DockerAPI::createContainer( {image=debian:13}, {/bin/sleep}, ... ) failed with return value -1",
    ),
    *says("image_not_pulled", "25.14", "Cannot pull image {debian:13 manifest unknown}"),
    *says(
        "image_of_other_architecture",
        "23.9",
        "DockerProc::StartJob(): Image Architecture {architecture=arm64} not compatible with this machine.",
    ),
    *says(
        "docker_network_refused",
        "23.9",
        "Docker job requested network {network=lab} not allowed by parameter DOCKER_NETWORKS with value {a, refusing}",
    ),
    *says("docker_run_failed", "23.9", "Error running docker job: {no such file}, going on hold"),
    *says(
        "docker_hung", "23.9", "Declaring a hung docker", "Docker is not responding. returning docker_hung error code."
    ),
    *says("container_lost", "23.9", "Failed to inspect (for removal) container '{HTCJob1_0_slot1_PID24}'."),
]

_RUNTIME_CHECKS = [
    *says(
        "docker_check_failed",
        "23.9",
        "'{path=/usr/bin/docker} {info|-v}' did not exit successfully (code 256); the first line of output was{}",
    ),
    *says("docker_test_failed", "25.14", "Docker test container ran incorrectly, returned 125 unexpectedly"),
    *says("docker_found", "23.9", "DockerProc::Version() found version {'Docker version 24.0.7'}"),
    *says(
        "apptainer_check_failed",
        "23.9",
        "'{/usr/bin/apptainer exec -C exit_37.sif /exit_37}' did not exit successfully (code 256); stderr is :",
        "'{/usr/bin/apptainer} --version' did not exit successfully (code 256); the first line of output was{}",
        "[singularity stderr]: {output=FATAL: container creation failed}",
        "Test launch singularity exec failed, this singularity can run some programs, but not these",
    ),
    *says("apptainer_works", "23.9", "Successfully ran: {'/usr/bin/apptainer exec -C exit_37.sif /exit_37'.}"),
]

_CREDENTIALS = [
    *says(
        "kerberos_not_stored",
        "23.9",
        "ERROR: job has SendCredential=true but SEC_CREDENTIAL_DIRECTORY_KRB not defined!",
    ),
    *says("ticket_not_made", "23.9", "CREDMON: credmon failed to produce file : {path=/var/lib/condor/krb/job.cc}"),
    *says("credentials_need_encryption", "23.9", "ERROR: Can't do CONDOR_getcreds, syscall_sock not encrypted"),
]

_OF_SHADOW = [
    *says(
        "job_token_unreadable", "23.9", "CONDOR_getcreds: ERROR reading contents of {path=/var/lib/condor/oauth/a.use}"
    ),
    *says(
        "job_tokens_not_stored", "23.9", "ERROR: CONDOR_getcreds doesn't have SEC_CREDENTIAL_DIRECTORY_OAUTH defined."
    ),
    *says("shadow_hook_timed_out", "23.9", "Timed out waiting for a hook to exit"),
    *says(
        "shadow_setup_failed",
        "23.9",
        "ERROR in ShadowHookMgr::tryHookPrepareJob: {reason=failed to execute SHADOW_PREPARE_JOB (/opt/hook)}",
    ),
    *says("shadow_short_of_swap", "23.9", "Not enough reserved swap space"),
    *says(
        "common_files_failed",
        "25.14",
        "UniShadow::start_common_input_conversation(): common file transfer failed, aborting job.",
    ),
    *says(
        "transfer_abandoned",
        "23.9",
        "WARNING: giving up waiting for file transfer to finish after {seconds=301}s. Shutting down shadow.",
    ),
]

_HOOKS = [
    *says(
        "setup_problem",
        "23.9",
        "ERROR in HookPrepareJobClient::hookExited: {reason=PREPARE_JOB (hook) failed (exited with status 1): no disk}",
    ),
    *says(
        "hook_output",
        "23.9",
        "({PREPARE_JOB|PREPARE_JOB_BEFORE_TRANSFER|SHADOW_PREPARE_JOB} Failure): {cannot mount /data}",
    ),
]

RULES = [
    *written_by("starter", *_PROGRAM, *_SANDBOX, *_CONTAINERS, *_CREDENTIALS),
    *written_by("starter startd", *_RUNTIME_CHECKS),
    *written_by("shadow", *_OF_SHADOW),
    *written_by("starter shadow", *_HOOKS),
    *written_by(
        "schedd", *says("common_files_not_mapped", "25.14", "Shadow for {job_id=1.0} failed to map common files.")
    ),
]
