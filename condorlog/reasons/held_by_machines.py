"""A job is put on hold by the machine: for what it used there, or by a hook or a container runtime."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.codes import Hold, OutOf
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.hold_conditions import RELEASE_IF_HELD, coded, hold, with_fields_of, worded
from condorlog.reasons.reason import Reason

_FROM = "Error from slot1@ep1.example.org: "
_RESOURCES = Hold.JOB_OUT_OF_RESOURCES
_MORE_MEMORY, _MORE_DISK = c.edit_job("RequestMemory", "<MB>"), c.edit_job("RequestDisk", "<KB>")
_HOOK = '[ {hook}] failed[ ({status})][, saying "{message}"]'

ASK_FOR_MORE = [
    Step("Its reason speaks of memory. To ask for more, in MB:", _MORE_MEMORY, who=OWNER, only_if=said("over_memory")),
    Step("Its reason speaks of disk. To ask for more, in KB:", _MORE_DISK, who=OWNER, only_if=said("over_disk")),
]

REASONS = [
    Reason("over_memory", "job_held", OWNER,
        when=with_fields_of(
            worded(said("memory_exceeded", "over_memory") & ~said("want_hold", value="TRUE"),
                   _RESOURCES, Hold.FAILED_TO_CREATE_PROCESS)
            | coded(_RESOURCES, subcode=(OutOf.MEMORY, OutOf.UNSTATED)), "memory_limit"),
        says="it used more memory than it asked for[ (the limit was {megabytes} MB)]",
        steps=[Step("Raise its RequestMemory, in MB, then release the job.", _MORE_MEMORY, c.RELEASE)],
        sample=s.held(34, 102, "Job has gone over memory limit of 128 megabytes.")),
    Reason("over_disk", "job_held", OWNER,
        when=worded(said("over_disk") & ~said("want_hold", value="TRUE"), _RESOURCES)
        | coded(_RESOURCES, subcode=OutOf.DISK),
        says="it used more disk than it asked for",
        steps=[Step("Raise its RequestDisk, in KB, then release the job.", _MORE_DISK, c.RELEASE)],
        sample=s.held(34, 104, _FROM + "Job has exceeded allocated disk (1.00 GB).")),
    Reason("held_by_machine", "job_held", OWNER,
        when=with_fields_of(hold(Hold.STARTD_HELD_JOB, "machine_policy"), "own_words")
        | worded(said("want_hold", value="TRUE"), Hold.STARTD_HELD_JOB),
        says="the machine's WANT_HOLD policy stopped it[ ({expression})][, saying \"{words}\"]",
        steps=[*ASK_FOR_MORE,
               Step("The job probably went over a limit on memory, disk or time. Read the hold reason, raise that request "
                    "with condor_qedit, and then release the job.", c.SHOW_HOLD, c.RELEASE),
               Step("To see the policy:", c.settings("startd", "WANT_HOLD", "WANT_HOLD_REASON"), who=ADMIN)],
        sample=s.while_running("slot1: State change: WANT_HOLD is TRUE")),
    Reason("held_by_starter_hook", "job_held", ADMIN,
        when=hold(Hold.HOOK_PREPARE_JOB_FAILURE, "held_by_starter_hook"),
        says=f"the machine's prepare-job hook{_HOOK}",
        steps=[Step("Find out on {machine} why the hook fails. Its path is in KEYWORD_HOOK_PREPARE_JOB, where the keyword "
                    "is the job's HookKeyword or one of these:",
                    c.settings("startd", "STARTER_JOB_HOOK_KEYWORD", "STARTER_DEFAULT_JOB_HOOK_KEYWORD")),
               RELEASE_IF_HELD],
        sample=s.held(19, 1, _FROM + "PREPARE_JOB (stage.sh) failed (exited with status 1): no licence")),
    Reason("held_by_shadow_hook", "job_held", ADMIN,
        when=hold(Hold.HOOK_SHADOW_PREPARE_JOB_FAILURE, "held_by_shadow_hook"),
        says=f"the submit host's prepare-job hook{_HOOK}",
        steps=[Step("Find out on {schedd} why the hook fails. Its path is in KEYWORD_HOOK_SHADOW_PREPARE_JOB, where the "
                    "keyword is the job's HookKeyword or one of these:",
                    c.settings("schedd", "SHADOW_JOB_HOOK_KEYWORD", "SHADOW_DEFAULT_JOB_HOOK_KEYWORD")),
               RELEASE_IF_HELD],
        sample=s.held(48, 1, "SHADOW_PREPARE_JOB (check.sh) failed (exited with status 1): <no message>")),
    Reason("held_for_docker_image", "job_held", OWNER,
        when=with_fields_of(hold(Hold.INVALID_DOCKER_IMAGE, "held_for_image"), "own_words"),
        says="its Docker image could not be fetched or started[ ({words})]",
        steps=[Step("Check the image's name, tag and architecture, and whether the registry needs a login. Correct a "
                    "wrong name with condor_qedit. Then release "
                    "the job.", c.job_attributes("DockerImage"), c.RELEASE),
               Step("If other machines run this image, check Docker on {machine}, and its way to the registry.", who=ADMIN)],
        sample=s.held(35, 0, _FROM + "Cannot start container: invalid image name: example/image:v10")),
    Reason("held_for_docker_error", "job_held", OWNER,
        when=worded(said("held_for_docker"), Hold.FAILED_TO_CREATE_PROCESS),
        says="Docker could not run it[ ({message})]",
        steps=[Step("If the error names the job's program, correct its path in the image. If it names a device or a "
                    "mount, tell the administrator of {machine}. Then release the job.", c.RELEASE)],
        sample=s.held(6, 0, _FROM + "Error running docker job: error gathering device information")),
    Reason("held_for_singularity_test", "job_held", OWNER,
        when=hold(Hold.SINGULARITY_TEST_FAILED, "held_for_singularity"),
        says="its Apptainer or Singularity container failed the test before the start[ ({message})]",
        steps=[Step("Check that the image exists, and can be read on the machine. Then release the job.",
                    c.job_attributes("ContainerImage", "SingularityImage"), c.RELEASE),
               Step("If other machines run this image, check the runtime and its mounts on {machine}.",
                    c.settings("startd", "SINGULARITY", "SINGULARITY_BIND_EXPR"), who=ADMIN)],
        sample=s.held(45, 0, _FROM + "Singularity test failed:FATAL: could not open image /images/el9.sif")),
]  # fmt: skip
