"""A job is put on hold because of its program, its folders or its use of the machine."""

from errno import ENOEXEC

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.codes import Errno
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import LAST, Reason

_NOT_EXECUTED = "Error from slot1@ep1.example.org: Failed to execute '/home/alice/run.sh': "
_NOT_OPENED = "Failed to open '/home/alice/out' as standard output: "

REASONS = [
    Reason("held_on_request", "job_held", OWNER,
        when=said("held_by_request"),
        says="someone held it on purpose",
        steps=[Step("To let it go on:", c.RELEASE)],
        sample=s.schedd("Job 1.0 put on hold: via condor_hold (by user alice)")),
    Reason("over_memory", "job_held", OWNER,
        when=said("memory_exceeded", "over_memory"),
        says="it used more memory than it asked for",
        steps=[Step("Raise its RequestMemory, in MB, then release the job.", c.edit_job("RequestMemory", "NEW_SIZE"), c.RELEASE)],
        sample=s.held(34, 102, "Job has gone over memory limit of 128 megabytes.")),
    Reason("held_by_machine", "job_held", OWNER, priority=LAST,
        when=said("want_hold", value="TRUE"),
        says="the machine's WANT_HOLD policy stopped it",
        steps=[Step("Such a policy mostly limits memory, disk or time. The job has the reason. Ask for more of that, "
                    "then release the job.", c.SHOW_HOLD, c.RELEASE),
               Step("The policy:", c.settings("startd", "WANT_HOLD", "WANT_HOLD_REASON"), who=ADMIN)],
        sample=s.while_running("slot1: State change: WANT_HOLD is TRUE")),
    Reason("working_directory_missing", "job_held", OWNER,
        when=said("no_directory"),
        says="its initial working directory {path} cannot be used",
        steps=[Step("Make that directory on {schedd}, open to the job's owner. Then release the job.", c.RELEASE)],
        sample=s.held(14, 2, "Cannot access initial working directory /home/alice/run: No such file or directory")),
    Reason("user_log_unwritable", "job_held", OWNER,
        when=said("no_user_log"),
        says="its log file[ {path}] cannot be written",
        steps=[Step("Make the job's log file writable by its owner, then release the job.", c.RELEASE)],
        sample=s.held(22, 0, "Failed to initialize user log to /home/alice/job.log")),
    Reason("program_not_executable", "job_held", OWNER,
        when=said("not_executed") & said("errno", errno=Errno.EACCES),
        says="its program {path} may not be run",
        steps=[Step("Make it executable with chmod +x, and readable by the job's user. Then release the job.", c.RELEASE)],
        sample=s.held(6, 13, _NOT_EXECUTED + "(errno=13: 'Permission denied')")),
    Reason("program_format_wrong", "job_held", OWNER,
        when=said("not_executed") & said("errno", errno=ENOEXEC),
        says="the machine cannot run the format of its program {path}",
        steps=[Step("If it is a script, begin it with a #! line that names its interpreter. If not, build it for the "
                    "machine's architecture. Then release the job.", c.RELEASE)],
        sample=s.held(6, 8, _NOT_EXECUTED + "(errno=8: 'Exec format error')")),
    Reason("program_missing", "job_held", OWNER,
        when=said("not_executed"),
        says="its program {path} could not be started on the machine",
        steps=[Step("Correct the executable's path, or let HTCondor transfer it, and submit again. If you put the "
                    "program in place on the machines instead, release the job.", c.RELEASE)],
        sample=s.held(6, 2, _NOT_EXECUTED + "(errno=2: 'No such file or directory')")),
    Reason("stream_not_permitted", "job_held", OWNER,
        when=said("stream_not_opened") & said("errno", errno=Errno.EACCES),
        says="it may not open {path} as {stream}",
        steps=[Step("Check that file's permissions for the account that the job runs under on the machine, and "
                    "UID_DOMAIN on both hosts. Then release the job.", c.RELEASE)],
        sample=s.starter(_NOT_OPENED + "Permission denied (errno 13)")),
    Reason("stream_not_opened", "job_held", OWNER,
        when=said("stream_not_opened"),
        says="it cannot open {path} as {stream}",
        steps=[Step("Make that file's directory exist on the machine, then release the job. Or submit again with file "
                    "transfer.", c.RELEASE)],
        sample=s.starter(_NOT_OPENED + "No such file or directory (errno 2)")),
]  # fmt: skip
