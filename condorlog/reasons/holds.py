"""A job is put on hold on request, or because of its program, its folders or its owner's credentials."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.codes import Errno, Hold
from condorlog.model.commands import Command
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.hold_conditions import coded, hold, with_fields_of, worded
from condorlog.reasons.reason import FIRST, Alone, Reason

_NOT_EXECUTED = "Error from slot1@ep1.example.org: Failed to execute '/home/alice/run.sh': "
_NOT_OPENED = "Failed to open '/home/alice/out' as standard output: "
_LAUNCH = Hold.FAILED_TO_CREATE_PROCESS
_STD_FILES = Hold.UNABLE_TO_OPEN_OUTPUT, Hold.UNABLE_TO_OPEN_INPUT
_STREAMS = Hold.UNABLE_TO_OPEN_OUTPUT_STREAM, Hold.UNABLE_TO_OPEN_INPUT_STREAM
_EC2 = [code for code in Hold if Hold.EC2_USER_ERROR <= code <= Hold.EC2_INSTANCE_POTENTIALLY_LOST]

_ASKED_FOR = [
    Reason("held_on_request", "job_held", OWNER, priority=FIRST, worst=Severity.note,
        when=hold(Hold.USER_REQUEST, "by_user"),
        says="somebody[ ({user})] ran condor_hold on it",
        steps=[Step("Nothing needs repair. The job stays on hold until it is released.")],
        sample=s.schedd("Job 1.0 put on hold: via condor_hold (by user alice)")),
    Reason("submitted_on_hold", "job_held", OWNER, worst=Severity.note,
        when=hold(Hold.SUBMITTED_ON_HOLD, "submitted_on_hold"),
        says="it was submitted on hold, on purpose",
        steps=[Step("Nothing needs repair. Its submit file says hold = true, so it waits until it is released.")],
        sample=s.analysis("001.000:  Job is held.\n\nHold reason: submitted on hold at user's request")),
    Reason("input_being_spooled", "job_held", OWNER, worst=Severity.note,
        when=hold(Hold.SPOOLING_INPUT, "spooling"),
        says="its input files are still being uploaded to the schedd",
        steps=[Step("Wait: the hold ends by itself when the files are there. If the program that submitted the job "
                    "has stopped, remove the job and submit it again.")],
        sample=s.analysis("001.000:  Job is held.\n\nHold reason: Spooling input data files")),
]  # fmt: skip

_PROGRAM = [
    Reason("script_has_dos_line_ends", "job_held", OWNER,
        when=with_fields_of(worded(said("dos_line_ends"), _LAUNCH), "not_executed"),
        says="its script[ {path}] probably has Windows line endings, which spoil its #! interpreter",
        steps=[Step("Convert the script from CRLF line endings, as with dos2unix. Then release the job.", c.RELEASE)],
        sample=s.held(6, 2, _NOT_EXECUTED + "invalid interpreter (/bin/bash) specified on first line of script "
                                            "(errno=2: 'No such file or directory')")),
    Reason("interpreter_missing", "job_held", OWNER,
        when=with_fields_of(worded(said("bad_interpreter"), _LAUNCH), "not_executed"),
        says="the machine lacks the interpreter[ {interpreter}] that its script names",
        steps=[Step("Correct the script's #! line, and check that it has no Windows (CRLF) line endings. Then release "
                    "the job.", c.RELEASE)],
        sample=s.held(6, 2, _NOT_EXECUTED + "invalid interpreter (/opt/python3) specified on first line of script "
                                            "(errno=2: 'No such file or directory')")),
    # The starter makes a program that it was sent executable, so the file's mode cannot be the reason.
    Reason("execute_noexec", "job_held", ADMIN,
        when=worded(said("in_sandbox") & said("not_executed", errno=Errno.EACCES), _LAUNCH),
        says="{machine} lets no program run from {execute}, which is probably mounted noexec",
        steps=[Step("On {machine}, look for noexec among these options. Mount it without, or move EXECUTE to an empty "
                    "directory on another disk. If it is not there, look for a denial by SELinux or fapolicyd.",
                    Command("findmnt -T {execute}")),
               Step("If it fails on every machine, check that the #! line of the script names a program. Otherwise "
                    "release the job once the machine is repaired.", c.RELEASE, who=OWNER)],
        sample=s.held(6, 13, "Error from slot1@ep1.example.org: Failed to execute '/scratch/condor/dir_27/run.sh': "
                             "(errno=13: 'Permission denied')")),
    Reason("program_not_executable", "job_held", OWNER,
        when=worded(said("not_executed", errno=Errno.EACCES), _LAUNCH) | coded(_LAUNCH, subcode=Errno.EACCES),
        says="it has no permission to run its program[ {path}]",
        steps=[Step("Make it executable with chmod +x, and readable by the job's user. Then release the job.", c.RELEASE)],
        sample=s.held(6, 13, _NOT_EXECUTED + "(errno=13: 'Permission denied')")),
    Reason("program_format_wrong", "job_held", OWNER,
        when=worded(said("not_executed", errno=Errno.ENOEXEC), _LAUNCH) | coded(_LAUNCH, subcode=Errno.ENOEXEC),
        says="its program[ {path}] has no #! line, or is built for another architecture",
        steps=[Step("If it is a script, begin it with a #! line that names its interpreter. If not, build it for the "
                    "machine's architecture. Then release the job.", c.RELEASE)],
        sample=s.held(6, 8, _NOT_EXECUTED + "(errno=8: 'Exec format error')")),
    Reason("program_missing", "job_held", OWNER,
        when=worded(said("not_executed", errno=Errno.ENOENT), _LAUNCH) | coded(_LAUNCH, subcode=Errno.ENOENT),
        says="its program[ {path}] was not found on the machine",
        steps=[Step("Correct the executable's path, or let HTCondor transfer it, and submit again. If you put the "
                    "program in place on the machines instead, release the job.", c.RELEASE),
               Step("If the program is there, what it needs to start is not: the interpreter of its #! line, or its loader.")],
        sample=s.held(6, 2, _NOT_EXECUTED + "(errno=2: 'No such file or directory')")),
    Reason("program_not_started", "job_held", OWNER,
        when=hold(_LAUNCH, "not_executed"),
        says="its program[ {path}] could not be started[ ({error})]",
        steps=[Step("Check that the program exists and may be run, and read the whole reason. Then release the job.",
                    c.SHOW_HOLD, c.RELEASE)],
        sample=s.held(6, 7, _NOT_EXECUTED + "(errno=7: 'Argument list too long')")),
    Reason("pre_command_failed", "job_held", OWNER,
        when=hold(Hold.PRE_SCRIPT_FAILED, "pre_command_failed"),
        says="its PreCmd failed, so the job did not start",
        steps=[Step("Fix that command, then release the job.", c.job_attributes("PreCmd", "PreExitCode"), c.RELEASE)],
        sample=s.held(43, 0, "Error from slot1@ep1.example.org: Pre script failed.")),
    Reason("post_command_failed", "job_held", OWNER,
        when=hold(Hold.POST_SCRIPT_FAILED, "post_command_failed"),
        says="its PostCmd failed after the job had run",
        steps=[Step("Fix that command. Then release the job, which runs it again.",
                    c.job_attributes("PostCmd", "PostExitCode"), c.RELEASE)],
        sample=s.held(44, 0, "Error from slot1@ep1.example.org: Post script failed.")),
    Reason("checkpoint_not_stored", "job_held", OWNER,
        when=worded(said("checkpoint_not_stored"), Hold.FAILED_TO_CHECKPOINT),
        says="its checkpoint could not be uploaded",
        steps=[Step("Check that the job writes each of its transfer_checkpoint_files, and that there is space for them "
                    "in SPOOL or at its checkpoint_destination. Then release the job.", c.RELEASE)],
        sample=s.held(36, -1, "Error from slot1@ep1.example.org: Starter failed to upload checkpoint")),
    Reason("checkpoint_failed", "job_held", OWNER,
        when=hold(Hold.FAILED_TO_CHECKPOINT, "checkpoint_exit_wrong"),
        says="it did not checkpoint as its submit file says it will",
        steps=[Step("Make the program exit with its checkpoint_exit_code after a checkpoint. Then release the job.",
                    c.SHOW_HOLD, c.RELEASE)],
        sample=s.held(36, 256, "Job did not exit as promised when sent its checkpoint signal.")),
    Reason("attribute_not_expanded", "job_held", OWNER,
        when=worded(said("not_expanded", "expansion_failed")),
        says="the slot that it matched has no value for its $$[{expression}] macro",
        steps=[Step("Correct the name, require a slot that has the attribute, or give a default as in $$(Name:default). "
                    "Then submit again.")],
        sample=s.schedd("Putting job 1.0 on hold - cannot expand $$(GPUs)",
                        "Job 1.0 put on hold: Cannot expand $$ expression (GPUs).")),
]  # fmt: skip

_FOLDERS = [
    Reason("working_directory_missing", "job_held", OWNER,
        when=hold(Hold.IWD_ERROR, "no_directory"),
        says="its initial working directory[ {path}] cannot be used[ ({error})]",
        steps=[Step("Make that directory on {schedd}, open to the job's owner. Then release the job.", c.RELEASE)],
        sample=s.held(14, 2, "Cannot access initial working directory /home/alice/run: No such file or directory")),
    Reason("user_log_unwritable", "job_held", OWNER,
        when=with_fields_of(hold(Hold.UNABLE_TO_INIT_USER_LOG, "no_user_log"), "job_log_not_opened"),
        says="its log file[ {path}] cannot be written",
        steps=[Step("Check that the log file's directory exists on {schedd}, has space, and is writable by the job's "
                    "owner. Then release the job.", c.RELEASE)],
        sample=s.held(22, 0, "Failed to initialize user log to /home/alice/job.log")),
    Reason("user_log_lost", "daemon_fault", OWNER,
        alone=Alone(Severity.warning, headline="The events of job[ {job_id}] are not logged", blocks_jobs=False,
                    matters_afterwards=True, only_in="shadow"),
        when=said("job_log_not_opened"),
        says="its log file {path} cannot be opened",
        more="The job can still run, but DAGMan or condor_wait would never see it end.",
        steps=[Step("The directory of that file does not exist on {schedd}. Make it again, and keep it until its jobs have "
                    "left the queue.", only_if=said("ENOENT")),
               Step("Check that the file's directory on {schedd} has space, and is writable by the job's owner.",
                    only_if=~said("ENOENT"))],
        sample=s.shadow('WriteUserLog::initialize: safe_open_wrapper("/home/alice/logs/job.log") failed - errno 2 (No such file or directory)')),
    Reason("stream_not_permitted", "job_held", OWNER,
        when=worded(said("stream_not_opened", errno=Errno.EACCES), *_STD_FILES),
        says="it may not open {path} as {stream}",
        steps=[Step("If you can open it on {schedd}, the job probably runs as nobody on {machine}, as it does where the two "
                    "have different UID_DOMAINs. Ask an administrator, or submit again with should_transfer_files = YES.",
                    c.settings("startd", "UID_DOMAIN"), c.settings("schedd", "UID_DOMAIN")),
               Step("If you cannot, correct the permissions of the file and its directory. Then release the job.", c.RELEASE)],
        sample=s.starter(_NOT_OPENED + "Permission denied (errno 13)")),
    Reason("stream_not_opened", "job_held", OWNER,
        when=worded(said("stream_not_opened"), *_STD_FILES) | coded(*_STD_FILES),
        says="the machine cannot open its input, output or error file[ {path}][ ({error})]",
        steps=[Step("Check on {machine} that the path exists, has space, and that its file system is mounted. Then "
                    "release the job. Or submit again with should_transfer_files = YES.", c.RELEASE)],
        sample=s.starter(_NOT_OPENED + "No such file or directory (errno 2)")),
    Reason("streaming_failed", "job_held", OWNER, instead_of="starter_failed unknown",
        when=worded(said("stream_refused") | said("not_streamed"), *_STREAMS) | coded(*_STREAMS),
        says="a file that it streams[, {path},] cannot be used on {schedd}[ ({error})]",
        steps=[Step("Check on {schedd} that the job's input, output and error files can be opened by its owner, and "
                    "have space. Then release the job.", c.RELEASE)],
        sample=s.starter("Couldn't open /home/alice/out/job.out to stream stdout: No such file or directory",
                         "Failed to open some/all of the std files...")),
]  # fmt: skip

_CREDENTIALS = [
    Reason("proxy_expiring", "job_held", OWNER,
        when=worded(said("proxy_expiring"), Hold.CORRUPTED_CREDENTIAL),
        says="its X.509 proxy has expired, or is about to",
        steps=[Step("Renew the proxy in the same file, then release the job.", c.job_attributes("x509userproxy"), c.RELEASE)],
        sample=s.held(4, 0, "Error from slot1@ep1.example.org: Proxy about to expire")),
    Reason("credentials_missing", "job_held", OWNER,
        when=hold(Hold.CORRUPTED_CREDENTIAL, "no_credentials"),
        says="the credentials that it needs are missing or not valid",
        steps=[Step("Store the tokens or other credentials that the job asks for again. Then release the job.",
                    c.job_attributes("OAuthServicesNeeded"), c.RELEASE),
               Step("If they are stored, check that the credd and the credmon run on {schedd}.", who=ADMIN)],
        sample=s.held(4, 0, "Job credentials are not available")),
    Reason("owner_account_unusable", "job_held", ADMIN,
        when=hold(Hold.FAILED_TO_ACCESS_USER_ACCOUNT, "not_switched_to_owner", "owner_unusable"),
        says="{schedd} cannot use the account of its owner[ {owner}]",
        steps=[Step("Check on {schedd} that the account exists, and that the directory service answers. On Windows, the "
                    "owner must store a password with condor_store_cred. Then release the job.",
                    Command("getent passwd {owner}"), c.RELEASE)],
        sample=s.schedd("init_user_ids(alice) failed - putting job on hold.",
                        "Job 1.0 put on hold: Unable to switch to user: alice")),
    Reason("primary_group_refused", "job_held", OWNER,
        when=hold(Hold.CANNOT_SWITCH_PRIMARY_GROUP, "not_in_group"),
        says="its owner is not in the primary_unix_group[ {group}] that it asks for",
        steps=[Step("Submit again with a group that the owner is in, both on the submit host and on the machines.")],
        sample=s.held(49, 0, "Cannot install primary group physics from supplemental groups.")),
    Reason("cloud_request_failed", "job_held", OWNER,
        when=with_fields_of(coded(*_EC2), "own_words"),
        says="a request to its EC2 service failed[ ({words})]",
        steps=[Step("Read the whole reason, and the GridmanagerLog. Check at the service whether an instance still runs "
                    "before you release the job.", c.SHOW_HOLD)],
        sample=s.held(37, 0, "The key pair does not exist")),
]  # fmt: skip

REASONS = _ASKED_FOR + _PROGRAM + _FOLDERS + _CREDENTIALS
