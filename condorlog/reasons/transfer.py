"""A job's files do not get from the submit host to the machine, or back."""

from condorlog.model import commands as c
from condorlog.model.clues import Condition, said
from condorlog.model.codes import Errno, Hold
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.hold_conditions import RELEASE_IF_HELD, coded, hold, worded
from condorlog.reasons.reason import LAST, Reason

TRANSFER = Hold.TRANSFER_INPUT_ERROR, Hold.TRANSFER_OUTPUT_ERROR
_GARBLED = Hold.INVALID_TRANSFER_ACK, Hold.INVALID_TRANSFER_GO_AHEAD
_INPUT, _OUTPUT = (f"Transfer {way} files failure. Details:" for way in ("input", "output"))
_NO_SPACE = Errno.ENOSPC, Errno.EDQUOT
_RUN_AGAIN = "Then release the job, which runs it again."


def _input(kind: str, **fields: int | tuple[int, ...]) -> Condition:
    """Where the text gives no direction, a file that was not read is input, and one that was not written is output."""
    return worded(
        said(kind, **fields) & (~said("of_output") if kind == "file_not_read" else said("of_input")), *TRANSFER
    )


def _output(kind: str, **fields: int | tuple[int, ...]) -> Condition:
    return worded(
        said(kind, **fields) & (said("of_output") if kind == "file_not_read" else ~said("of_input")), *TRANSFER
    )


_INPUTS = [
    Reason("input_file_missing", "job_held", OWNER,
        when=_input("file_not_read", errno=Errno.ENOENT) | coded(Hold.TRANSFER_INPUT_ERROR, subcode=Errno.ENOENT),
        says="the input file[ {path}] does not exist on {schedd}",
        steps=[Step("Each host has its own /tmp, and cleans it up. Keep the file in a folder that {schedd} sees too.",
                    only_if=said("read_from_tmp")),
               Step("Put that file in place, then release the job. Or correct transfer_input_files, and submit again.", c.RELEASE)],
        sample=s.held(13, 2, f"{_INPUT} reading from file /home/alice/in.dat: (errno 2) No such file or directory")),
    Reason("input_is_directory", "job_held", OWNER,
        when=_input("file_not_read", errno=Errno.EISDIR) | coded(Hold.TRANSFER_INPUT_ERROR, subcode=Errno.EISDIR),
        says="the input[ {path}] is a directory, or a link to one, where a file is needed",
        steps=[Step("Name a file, or list the real directory in transfer_input_files. Then submit again.")],
        sample=s.held(13, 21, f"{_INPUT} reading from file /home/alice/data: (errno 21) Is a directory")),
    Reason("input_file_unreadable", "job_held", OWNER,
        when=_input("file_not_read"),
        says="the input file {path} cannot be read ({error})",
        steps=[Step("On {schedd}, make that file and the directories above it readable by the job's owner. Then release "
                    "the job.", c.RELEASE)],
        sample=s.held(13, 13, f"{_INPUT} reading from file /home/alice/in.dat: (errno 13) Permission denied")),
    Reason("scratch_full", "job_held starter_failed", ADMIN,
        when=_input("file_not_written", errno=_NO_SPACE) | coded(Hold.TRANSFER_INPUT_ERROR, subcode=_NO_SPACE),
        says="the disk of {machine} has no space for the input files[ ({error})]",
        steps=[Step("Free space on the disk of EXECUTE on {machine}. Leave its dir_ directories alone: running jobs "
                    "use them.", c.settings("startd", "EXECUTE", "RESERVED_DISK")),
               Step("Check that the job's request_disk covers its input files.", who=OWNER), RELEASE_IF_HELD],
        sample=s.held(13, 28, f"{_INPUT} writing to file /execute/dir_9/in.dat: (errno 28) No space left on device")),
    Reason("scratch_unwritable", "job_held starter_failed", ADMIN,
        when=_input("file_not_written"),
        says="the machine could not write {path} into the job's scratch directory ({error})",
        steps=[Step("Check the permissions, mount and encryption of EXECUTE on {machine}.", c.settings("startd", "EXECUTE")),
               RELEASE_IF_HELD],
        sample=s.held(13, 30, f"{_INPUT} writing to file /execute/dir_9/in.dat: (errno 30) Read-only file system")),
    Reason("input_too_large", "job_held", OWNER,
        when=hold(Hold.MAX_TRANSFER_INPUT_SIZE_EXCEEDED, "input_too_large") | worded(said("input_too_large"), *TRANSFER),
        says="its input files are larger than MAX_TRANSFER_INPUT_MB allows[ ({megabytes} MB)]",
        steps=[Step("Send less, or fetch large files by URL. If the site permits it, submit again with a larger "
                    "max_transfer_input_mb.", c.settings("schedd", "MAX_TRANSFER_INPUT_MB"))],
        sample=s.schedd("Job 1.0 put on hold: TransferInputSizeMB (5) is greater than MAX_TRANSFER_INPUT_MB (2) at submit time")),
]  # fmt: skip

_OUTPUTS = [
    Reason("standard_output_vanished", "job_held", OWNER,
        when=worded(said("stdout_vanished"), *TRANSFER),
        says="the file with its standard output or error was deleted from the scratch directory",
        steps=[Step("Check that the job does not delete _condor_stdout or _condor_stderr, and that nothing cleans "
                    f"EXECUTE on {{machine}}. {_RUN_AGAIN}", c.RELEASE)],
        sample=s.held(12, 2, f"{_OUTPUT} reading from file /execute/dir_9/_condor_stdout: (errno 2) No such file or directory")),
    Reason("output_file_missing", "job_held", OWNER,
        when=_output("file_not_read", errno=Errno.ENOENT),
        says="the job did not write its output file {path}",
        steps=[Step("The job may have failed early: read its error output. Fix the job or transfer_output_files, and "
                    "submit again. A release runs it again unchanged.", c.job_attributes("Err", "TransferOutput"))],
        sample=s.held(12, 2, f"{_OUTPUT} reading from file /execute/dir_9/out.dat: (errno 2) No such file or directory")),
    Reason("output_file_unreadable", "job_held", OWNER,
        when=_output("file_not_read"),
        says="its output file {path} cannot be read on the machine ({error})",
        steps=[Step(f"Make the job leave a readable file there, and no link to a directory. {_RUN_AGAIN}", c.RELEASE)],
        sample=s.held(12, 13, f"{_OUTPUT} reading from file /execute/dir_9/out.dat: (errno 13) Permission denied")),
    Reason("output_over_quota", "job_held", OWNER,
        when=_output("file_not_written", errno=Errno.EDQUOT) | coded(Hold.TRANSFER_OUTPUT_ERROR, subcode=Errno.EDQUOT),
        says="its owner's disk quota on {schedd} leaves no room for the output[ {path}]",
        steps=[Step(f"Free some of the quota, or ask for more. {_RUN_AGAIN}", c.RELEASE)],
        sample=s.held(12, 122, f"{_OUTPUT} writing to file /data/out.dat: (errno 122) Disk quota exceeded")),
    Reason("output_disk_full", "job_held", OWNER,
        when=_output("file_not_written", errno=Errno.ENOSPC) | coded(Hold.TRANSFER_OUTPUT_ERROR, subcode=Errno.ENOSPC),
        says="the disk on {schedd} is full, with no space for the output[ {path}]",
        steps=[Step(f"Free space on that disk. {_RUN_AGAIN}", c.RELEASE)],
        sample=s.held(12, 28, f"{_OUTPUT} writing to file /data/out.dat: (errno 28) No space left on device")),
    Reason("output_unwritable", "job_held", OWNER,
        when=_output("file_not_written"),
        says="the output file {path} cannot be written ({error})",
        steps=[Step(f"Make its directory exist on {{schedd}}, writable by the job's owner. {_RUN_AGAIN}", c.RELEASE)],
        sample=s.held(12, 2, f"{_OUTPUT} writing to file /data/out.dat: (errno 2) No such file or directory")),
    Reason("output_too_large", "job_held", OWNER, instead_of="unknown starter_failed",
        when=worded(said("output_too_large") | said("transfer_cut_at_limit"), Hold.MAX_TRANSFER_OUTPUT_SIZE_EXCEEDED, *TRANSFER)
        | coded(Hold.MAX_TRANSFER_OUTPUT_SIZE_EXCEEDED),
        says="its output files are larger than MAX_TRANSFER_OUTPUT_MB allows[ ({megabytes} MB)]",
        steps=[Step("Name only the files that you need in transfer_output_files, or send large ones to a URL. If the site "
                    "permits it, submit again with a larger max_transfer_output_mb.",
                    c.settings("schedd", "MAX_TRANSFER_OUTPUT_MB"))],
        sample=s.held(33, 0, f"{_OUTPUT} sending file out.dat: max total download bytes exceeded (max=2 MB, this file=5 MB)")),
]  # fmt: skip

_EITHER = [
    Reason("transfer_cannot_connect", "starter_failed job_held", ADMIN,
        instead_of="evicted unknown shadow_exception connection_lost",
        when=worded(said("transfer_not_connected", "shadow_not_reached"), *TRANSFER),
        says="the machine cannot connect back to {schedd} to transfer files",
        steps=[Step("File transfer opens a second connection, from the machine to the submit host. Check that a firewall "
                    "lets it in at the shared port, and that the submit host's address can be reached from {machine}.",
                    c.settings("schedd", "USE_SHARED_PORT", "SHARED_PORT_PORT", "NETWORK_INTERFACE")), RELEASE_IF_HELD],
        sample=s.starter("FileTransfer: Unable to connect to server <192.0.2.11:9618>",
                         "Failed to transfer files: FileTransfer: Unable to connect to server <192.0.2.11:9618>",
                         "Skipping execution of Job 1.0 because of setup failure.")),
    Reason("transfer_garbled", "job_held", ADMIN,
        when=worded(said("transfer_garbled"), *_GARBLED, *TRANSFER) | coded(*_GARBLED),
        says="the shadow and the starter did not understand each other during file transfer",
        steps=[Step("Compare the versions of HTCondor on {schedd} and {machine}.", c.slots("CondorVersion")), RELEASE_IF_HELD],
        sample=s.held(11, 0, "Download acknowledgment missing attribute: Result")),
    Reason("received_file_not_stored", "job_held starter_failed", ADMIN, instead_of="unknown",
        when=said("transfer_not_stored") & ~said("going_on_hold", "job_held"),
        says="a transferred file could not be written to disk ({error})",
        steps=[Step("Check the free space and quotas on the host whose log has this line."), RELEASE_IF_HELD],
        sample=s.starter("ReliSock::get_file: write() returned -1: No space left on device (errno=28)",
                         "Failed to transfer files")),
    Reason("transfer_failed", "job_held", OWNER, priority=LAST,
        when=coded(*TRANSFER) | worded(said("of_input", "of_output", "file_not_transferred"), *TRANSFER),
        says="its files could not be transferred",
        steps=[Step("Most often the job failed before it wrote a file that transfer_output_files names. Or the folder for "
                    "its output is missing on {schedd}.", only_if=said("of_output")),
               Step("Most often a file in transfer_input_files is missing or misspelt.", only_if=said("of_input")),
               Step("The hold reason names the file and the error. If the connection broke, a release may be enough.",
                    c.SHOW_HOLD, c.RELEASE)],
        sample=s.held(13, 104, f"{_INPUT} sending file /home/alice/in.dat")),
]  # fmt: skip

REASONS = _INPUTS + _OUTPUTS + _EITHER
