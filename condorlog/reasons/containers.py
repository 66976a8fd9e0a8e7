"""Apptainer (Singularity) or Docker cannot run the job's container."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.codes import Hold, Vacate
from condorlog.model.steps import ADMIN, OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.hold_conditions import hold, with_fields_of
from condorlog.reasons.reason import FIRST, LAST, Alone, Lasts, Reason
from condorlog.reasons.starters import NOT_RUN, THEN_RELEASE, UNTOLD

_SINGULARITY = c.settings("startd", "SINGULARITY", "SINGULARITY_IMAGE_EXPR", "SINGULARITY_BIND_EXPR")
_TRY_DOCKER = Step("On {machine}, as the user condor, check that Docker answers:", c.Command("docker info"))
_NO_DOCKER = Alone(
    Severity.note, Lasts.UNTIL_RESTART, "{machine} does not offer Docker", only_for="Docker", ended_by="docker_found"
)
"""A note, since many machines have Docker installed and are not meant to run such jobs."""
_NO_APPTAINER = _NO_DOCKER._replace(
    headline="Apptainer (Singularity) failed its start-up test on {machine}",
    only_for="a container",
    ended_by="apptainer_works",
)

REASONS = [
    Reason("apptainer_test_failed", NOT_RUN, ADMIN, instead_of=UNTOLD,
        when=said("container_not_started") | said("container_test_failed"),
        says="Apptainer (Singularity) could not start the container[: {output}]",
        steps=[Step("User namespaces are turned off or used up on {machine}. See the kernel's limit there:",
                    c.Command("sysctl user.max_user_namespaces"), only_if=said("no_user_namespace")),
               Step("Check the path in the job's container_image, and that the machine can read it.", who=OWNER,
                    only_if=said("image_unreadable")),
               Step("On {machine}, start the image by hand as the job's user, with the same bind mounts.", _SINGULARITY),
               THEN_RELEASE],
        sample=s.starter("Non zero return code 65280 from singularity test of /usr/bin/singularity test /images/el9.sif",
                         "     singularity output was FATAL: failed to create user namespace")),
    Reason("apptainer_absent", NOT_RUN, ADMIN,
        when=said("singularity_absent"),
        says="the job needs a container, and Apptainer (Singularity) does not work on the machine",
        steps=[Step("Install Apptainer on {machine}, or correct its path. Then run condor_reconfig there.",
                    c.settings("startd", "SINGULARITY", "SINGULARITY_JOB")), THEN_RELEASE],
        sample=s.starter("Singularity job has been requested but singularity does not appear to be configured on this host.")),
    Reason("container_image_unnamed", NOT_RUN, ADMIN,
        when=said("image_unnamed"),
        says="the job must run in a container, and neither it nor the machine names an image",
        steps=[Step("Give the machine an image for jobs that name none.",
                    c.settings("startd", "SINGULARITY_JOB", "SINGULARITY_IMAGE_EXPR")),
               Step("Or set container_image, and submit again.", who=OWNER)],
        sample=s.starter("Singularity support was requested but unable to determine the image to use.")),
    Reason("apptainer_not_set_up", NOT_RUN, ADMIN, priority=LAST,
        when=said("singularity_not_set_up"),
        says="the starter could not set up Apptainer (Singularity)",
        steps=[Step("The StarterLog says why, just before this line. Check these:", _SINGULARITY), THEN_RELEASE],
        sample=s.starter("Singularity enabled but setup failed; failing job.")),
    Reason("docker_hung", NOT_RUN, ADMIN, priority=FIRST,
        when=said("docker_hung"),
        says="Docker does not answer",
        steps=[_TRY_DOCKER, Step("If it hangs, restart Docker. That can stop the containers of other jobs there, so "
                    "if they can finish, let them first (condor_off -peaceful -startd)."),
               THEN_RELEASE],
        sample=s.starter("Declaring a hung docker")),
    Reason("docker_network_refused", NOT_RUN, OWNER,
        when=said("docker_network_refused"),
        says="the machine does not allow the Docker network {network}",
        steps=[Step("Set docker_network_type to a network that the machine allows, and submit again.",
                    c.settings("startd", "DOCKER_NETWORKS"))],
        sample=s.starter("Docker job requested network lab not allowed by parameter DOCKER_NETWORKS with value web, "
                         "refusing to run job")),
    Reason("docker_pull_failed", "job_held starter_failed", OWNER, instead_of=UNTOLD,
        when=said("pull_failed"),
        says="Docker could not pull the image {image}[: {output}]",
        steps=[Step("Check the image's name and tag, and whether its registry needs a login. If the name is wrong, "
                    "submit again."),
               Step("Check that {machine} can reach the registry.", who=ADMIN), THEN_RELEASE],
        sample=s.starter("Cannot pull image debian:99 Error response from daemon: manifest unknown")),
    Reason("image_of_other_architecture", NOT_RUN, OWNER,
        when=said("image_of_other_architecture"),
        says="its Docker image is built for {architecture}, which the machine cannot run",
        steps=[Step("Build the image for the machine's architecture, or require a matching Arch. Then submit again.")],
        sample=s.starter("DockerProc::StartJob(): Image Architecture arm64 not compatible with this machine.")),
    Reason("docker_run_failed", "job_held starter_failed", OWNER,
        when=said("docker_said"),
        says="Docker could not run the job: {output}",
        steps=[Step("Check that the executable exists in the image, and may be run there."), THEN_RELEASE],
        sample=s.starter('Error running docker job: exec: "fit": executable file not found, going on hold')),
    Reason("container_not_created", NOT_RUN, ADMIN,
        when=said("container_not_created"),
        says="Docker could not create a container from the image {image}",
        steps=[_TRY_DOCKER, Step("Check the image's name.", who=OWNER), THEN_RELEASE],
        sample=s.starter("DockerAPI::createContainer( debian:13, /bin/sleep, ... ) failed with return value -1")),
    Reason("container_never_made", "job_held starter_failed", OWNER, instead_of=f"{UNTOLD} shadow_exception",
        when=said("container_never_made") & ~said("pull_failed") & ~hold(Hold.INVALID_DOCKER_IMAGE),
        says="Docker could not create its container, probably because the image cannot be pulled",
        steps=[Step("The hold reason has Docker's own words. Check the name and tag in docker_image, and whether the "
                    "registry needs a login.", c.SHOW_HOLD),
               Step("If other machines run this image, check Docker on {machine}, and its way to the registry.", who=ADMIN),
               THEN_RELEASE],
        sample=s.starter("Create_Process succeeded, pid=38", "Process exited, pid=38, status=1",
                         "Failed to inspect (for removal) container 'HTCJob1_0_slot1_PID24'.")),
    Reason("docker_unusable", "daemon_fault", ADMIN, alone=_NO_DOCKER,
        when=with_fields_of(said("docker_check_failed"), "docker_check_said"),
        says="it fails for the user condor[ ({output})]",
        more="This bears only on Docker jobs, which do not match this machine.",
        steps=[Step("If {machine} should run such jobs, add the user condor to the docker group there. That gives it the "
                    "power of root.", only_if=said("docker_socket_denied")),
               Step("Run the quoted command on {machine} as the user condor, and fix what it reports.",
                    only_if=~said("docker_socket_denied")),
               Step("Then restart the startd.", c.RESTART_STARTD)],
        sample=s.startd("'/usr/bin/docker info' did not exit successfully (code 256); the first line of output was 'Cannot connect to the Docker daemon'.")),
    Reason("docker_test_failed", "daemon_fault", ADMIN, alone=_NO_DOCKER,
        when=said("docker_test_failed"),
        says="HTCondor's test container did not run properly",
        more="This bears only on Docker jobs, which do not match this machine.",
        steps=[_TRY_DOCKER, Step("Try to run a container there too. When that works, restart the startd.", c.RESTART_STARTD)],
        sample=s.startd("Docker test container ran incorrectly, returned 125 unexpectedly")),
    Reason("apptainer_unusable", "daemon_fault", ADMIN, alone=_NO_APPTAINER,
        when=said("apptainer_check_failed"),
        says="it could not run a container[ ({output})]",
        more="This bears only on container jobs, which may not match this machine.",
        steps=[Step("If {machine} should run such jobs, run `apptainer exec` there by hand as the user condor, and fix what "
                    "it reports. These name the program and a test image:",
                    c.settings("startd", "SINGULARITY", "SINGULARITY_TEST_SANDBOX")),
               Step("Apptainer needs user namespaces, or its setuid installation. Either lets all users do more on that "
                    "machine, so check the site's policy first.", c.Command("sysctl user.max_user_namespaces"),
                    only_if=said("no_user_namespace")),
               Step("Then restart the startd.", c.RESTART_STARTD)],
        sample=s.startd("'/usr/bin/apptainer exec -C /usr/libexec/condor/exit_37.sif /exit_37' did not exit successfully (code 256); stderr is :",
                        "[singularity stderr]: ERROR  : Failed to create user namespace: user namespace disabled")),
    Reason("container_lost", NOT_RUN, ADMIN, instead_of=f"{UNTOLD} shadow_exception",
        when=(said("container_lost", "container_not_inspected") | said("vacate_reason", code=Vacate.CONTAINER_ERROR))
        & ~said("container_never_made"),
        says="Docker lost the job's container, so the starter cannot inspect it",
        steps=[_TRY_DOCKER, Step("Look for a restart of Docker, or a clean-up that removes containers."),
               Fetch("starter", True), THEN_RELEASE],
        sample=s.vacated(1021, "Cannot inspect exited container")),
]  # fmt: skip
