"""Takes a Requirements expression apart, and gives the command that tests each clause against the pool."""

import re
import shlex
from collections.abc import Mapping

from condorlog.basics.words import abridged, listed
from condorlog.diagnose.results import Advice, Basis, Job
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
UNITS = {"RequestMemory": " MB", "RequestDisk": " KB"}
_MOST_CLAUSES, _MOST_CHARACTERS = 6, 600
_BARE_WORD = re.compile(r"(?:==|=\?=)\s*(?:target\.)?(?!true|false|undefined|my\.)([A-Za-z]\w*)[\s)]*$", re.IGNORECASE)


def is_standard(clause: str) -> bool:
    names = [name.rpartition(".")[2].lower() for name in attributes_in(clause)]
    return bool(names) and all(name in _STANDARD for name in names)


def requests_in(expression: str) -> list[str]:
    names = (name.rpartition(".")[2] for name in attributes_in(expression))
    return [name for name in names if name.lower().startswith("request")]


def resource_in(clause: str) -> str | None:
    """`Memory` for `TARGET.Memory >= RequestMemory`: a clause that only compares a request with what a slot has."""
    names = [name.rpartition(".")[2] for name in attributes_in(clause)]
    return names[0] if len(names) == 2 and names[1].lower() == f"request{names[0].lower()}" else None


def clause_tests(job: Job) -> list[Advice]:
    attributes = (job.analysis[1].attributes if job.analysis else {}) | (job.ad[1] if job.ad else {})
    if unmet := next((clue for clue in job.clues if clue.kind == "clause_unmet"), None):
        if all(resources := list(map(resource_in, clauses(unmet.fields["expression"])))):
            return [_sizes(list(filter(None, resources)), job)]
        return _steps(unmet.fields["expression"], attributes, known_false=True)
    requirements = attributes.get("Requirements") or (job.analysis and job.analysis[1].requirements)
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
    text = (
        f"The job's Requirements is `{abridged(expression, _MOST_CHARACTERS)}`. Check each clause, custom ones first. "
        "Look for one that no slot meets:"
    )
    return [Advice(text, tuple(_test(clause, values) for clause in of_slots), OWNER)]


def _sizes(resources: list[str], job: Job) -> Advice:
    """Only the slots' ads show for sure how large a busy machine is."""
    requests = listed(f"request_{resource.lower()}" for resource in resources)
    unless = " If one is large enough after all, it is only busy, so wait." * (job.basis is not Basis.SLOT_ADS)
    text = f"Lower {requests} in the submit file to the size of a slot, and submit again.{unless} This shows the sizes:"
    command = shlex.join(["condor_status", "-af", *(f"TotalSlot{resource}" for resource in resources)])
    return Advice(text, (f"{command} | sort -n | uniq -c",), OWNER)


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
