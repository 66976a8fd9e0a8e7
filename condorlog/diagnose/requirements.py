"""Takes a Requirements expression apart, and gives the command that tests each clause against the pool."""

import re
import shlex
from collections.abc import Mapping

from condorlog.diagnose.results import Advice, Job
from condorlog.model.steps import OWNER
from condorlog_parsers.analyze import Stated
from condorlog_parsers.expressions import attributes_in, clauses

# What condor_submit adds by itself. A clause on anything else was written at this site, and is the first suspect.
_STANDARD = {
    *(
        "arch",
        "opsys",
        "disk",
        "memory",
        "cpus",
        "gpus",
        "filesystemdomain",
        "hasfiletransfer",
        "ckptarch",
        "ckptopsys",
    ),
    *("diskusage", "imagesize", "requestdisk", "requestmemory", "requestcpus", "requestgpus", "jobvmmemory"),
}
_MOST_CLAUSES = 6
_BARE_WORD = re.compile(r"(?:==|=\?=)\s*(?:target\.)?(?!true|false|undefined|my\.)([A-Za-z]\w*)[\s)]*$", re.IGNORECASE)


def is_standard(clause: str) -> bool:
    names = [name.rpartition(".")[2].lower() for name in attributes_in(clause)]
    return bool(names) and all(name in _STANDARD for name in names)


def clause_tests(job: Job) -> list[Advice]:
    attributes = job.ad[1] if job.ad else job.analysis[1].attributes if job.analysis else {}
    if unmet := next((clue for clue in job.clues if clue.kind == "clause_unmet"), None):
        return _steps(unmet.fields["expression"], attributes, known_false=True)
    requirements = job.ad[1]["Requirements"] if job.ad else job.analysis and job.analysis[1].requirements
    return _steps(requirements.value, attributes, known_false=False) if requirements else []


def _steps(expression: str, job_attributes: Mapping[str, Stated], known_false: bool) -> list[Advice]:
    values = {name.lower(): stated.value for name, stated in job_attributes.items()}
    ordered = sorted(clauses(expression), key=is_standard)[:_MOST_CLAUSES]
    of_slots = [clause for clause in ordered if not all(_of_job(name, values) for name in attributes_in(clause))]
    if any(clause.lower() == "false" for clause in ordered):
        return [
            Advice("The job's requirements hold a plain `false`. Take it out of the submit description.", (), OWNER)
        ]
    if known_false:
        bare = next(
            (
                found[1]
                for clause in ordered
                if (found := _BARE_WORD.search(clause))
                and not _of_job(found[1], values)
                and found[1].lower() not in _STANDARD
            ),
            None,
        )
        hint = f'If {bare} is meant as text, write "{bare}": without quotes it names an attribute. ' if bare else ""
        text = (
            f"{hint}Correct or drop that requirement in the submit description, and submit again. This shows what "
            "the slots offer:"
        )
        return [Advice(text, tuple(dict.fromkeys(_offer(clause, values) for clause in of_slots)), OWNER)]
    text = "Check each clause of the job's Requirements, custom ones first. Look for one that no slot meets:"
    return [Advice(text, tuple(_test(clause, values) for clause in of_slots), OWNER)]


def _of_job(reference: str, values: Mapping[str, str]) -> bool:
    scope, _, name = reference.lower().rpartition(".")
    return scope == "my" or (
        not scope
        and (name in values or name.startswith("request") or name in ("diskusage", "imagesize", "jobvmmemory"))
    )


def _offer(clause: str, values: Mapping[str, str]) -> str:
    names = [reference.rpartition(".")[2] for reference in attributes_in(clause) if not _of_job(reference, values)]
    return f"{shlex.join(['condor_status', '-af', *names])} | sort | uniq -c"


def _test(clause: str, values: Mapping[str, str]) -> str:
    """condor_status knows no job, so the job's values are put in. Without them it lists the slots' side."""
    constraint = clause
    for reference in attributes_in(clause):
        name = reference.rpartition(".")[2]
        value = values.get(name.lower()) if _of_job(reference, values) else name
        if value is None or (value != name and attributes_in(value)):
            return _offer(clause, values)
        constraint = re.sub(rf'(?<![\w."]){re.escape(reference)}(?![\w"])', value.replace("\\", r"\\"), constraint)
    return shlex.join(["condor_status", "-total", "-constraint", constraint])
