"""A job's files do not get to the machine, or back."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Reason

_INPUT, _OUTPUT = (f"Transfer {way} files failure. Details:" for way in ("input", "output"))

REASONS = [
    Reason("input_file_unreadable", "job_held", OWNER,
        when=said("file_not_read") & ~said("of_output"),
        says="the input file {path} cannot be read ({error})",
        steps=[Step("Put that file in place on {schedd}, then release the job.", c.RELEASE)],
        sample=s.held(13, 2, f"{_INPUT} reading from file /home/alice/in.dat: (errno 2) No such file or directory")),
    Reason("output_file_missing", "job_held", OWNER,
        when=said("file_not_read") & said("of_output"),
        says="the job did not write its output file {path}",
        steps=[Step("Mend the job or transfer_output_files, and submit again. Or correct its TransferOutput with "
                    "condor_qedit and release it, which runs it again.", c.RELEASE)],
        sample=s.held(12, 2, f"{_OUTPUT} reading from file /execute/dir_9/out.dat: (errno 2) No such file or directory")),
    Reason("scratch_unwritable", "job_held", ADMIN,
        when=said("file_not_written") & said("of_input"),
        says="the machine could not write {path} into the job's scratch directory ({error})",
        steps=[Step("Check the space, permissions and encryption of EXECUTE on {machine}. Then release the job.",
                    c.settings("startd", "EXECUTE"), c.RELEASE)],
        sample=s.held(13, 28, f"{_INPUT} writing to file /execute/dir_9/in.dat: (errno 28) No space left on device")),
    Reason("output_unwritable", "job_held", OWNER,
        when=said("file_not_written") & ~said("of_input"),
        says="the output file {path} cannot be written ({error})",
        steps=[Step("Make its directory exist on {schedd}, with space and write permission. Then release the job, "
                    "which runs it again.", c.RELEASE)],
        sample=s.held(12, 2, f"{_OUTPUT} writing to file /data/out.dat: (errno 2) No such file or directory")),
]  # fmt: skip
