"""Advice for a held job, by what its hold reason names."""

import re

from condorlog.diagnose.advice.commands import for_job
from condorlog.diagnose.results import OWNER, Step

_CURES = {
    r"via condor_hold|at user's request": "Someone held it on purpose. To let it go on:",
    r"(?i)memory": "Raise its RequestMemory with condor_qedit, then release the job.",
    r"initial working directory": "Make that directory on the submit host, then release the job.",
    r"user log": "Make the job's log file writable by its owner, then release the job.",
    r"Failed to execute.*Permission denied": (
        "The program may not be run. Make it executable with chmod +x, and readable by the job's user, then release "
        "the job."
    ),
    r"executable|Failed to execute|Create_Process": (
        "Correct the executable's path, or let HTCondor transfer it, and submit again. If you put the program in "
        "place on the machines instead, release the job."
    ),
    r"as standard.*Permission denied": (
        "The account that the job runs under on the machine may not open that file. Check its permissions, and "
        "UID_DOMAIN on both hosts. Then release the job."
    ),
    r"as standard": (
        "Make that file's directory exist and be open to the job's user on the machine, then release the job. Or "
        "submit again with file transfer."
    ),
    r"reading from .*dir_\d+": (
        "The job did not write an output file that transfer_output_files names. Mend the job or that list and "
        "submit again, or correct its TransferOutput with condor_qedit and release it."
    ),
    r"reading from": "That input file is not there, or cannot be read. Put it in place, then release the job.",
    r"writ\w+ to .*dir_\d+": (
        "The machine could not write into the job's scratch directory. Check the space, permissions and encryption "
        "of its EXECUTE directory, then release the job."
    ),
    r"writ\w+ to": (
        "An output file cannot be written on the submit host. Make its directory exist, with space and write "
        "permission, then release the job."
    ),
}


def hold_steps(schedd: str | None, job: str | None, reason: str | None) -> list[Step]:
    release = (for_job("condor_release", schedd, job),) if job else ()
    if not reason:
        text = "The reason is not in these logs, but the job has it. Mend that, then release the job."
        return [Step(text, (for_job("condor_q", schedd, job, "-hold"), *release), OWNER)]
    cures = (cure for pattern, cure in _CURES.items() if re.search(pattern, reason[:1000]))
    return [Step(next(cures, "Mend what the reason names, then release the job."), release, OWNER)]
