"""Makes logs fit to post: without secrets, under new names, and with the same verdicts."""

from dataclasses import dataclass, field

from condorlog.basics.errors import InputError
from condorlog.diagnose import Diagnosis, Job
from condorlog.events import File
from condorlog.redact.bundle import Bundle, pack
from condorlog.redact.comparison import counterparts, differences, read_back
from condorlog.redact.documents import whole_document
from condorlog.redact.evidence import widening_evidence
from condorlog.redact.marks import Role
from condorlog.redact.paths import hosts_of, names_in_paths
from condorlog.redact.renaming import Renamer, learn_names
from condorlog.tables.selection import Selection

__all__ = ["Redaction", "redact"]


@dataclass
class Redaction:
    bundle: Bundle
    files: list[File]
    """All that were read, whether or not they are in the bundle."""
    jobs: list[tuple[Job, Job]] = field(default_factory=list)
    """If the bundle is cut down to some jobs: each as the logs show it, and as the bundle does."""
    differences: list[str] = field(default_factory=list)


def redact(diagnosis: Diagnosis, selection: Selection) -> Redaction:
    aligned = diagnosis.pool.aligned
    jobs = _chosen_jobs(diagnosis, selection)
    documents = [whole_document(file) for file in aligned.files if file.is_understood]
    hosts = hosts_of(aligned)
    # Names are learnt from all the logs, since a job's own lines may not show that a word is one.
    finder, key = learn_names(documents, [*((host, Role.HOST) for host in sorted(hosts)), *names_in_paths(aligned)])
    if not jobs:
        bundle = pack(documents, hosts, Renamer(finder, key))
        return Redaction(bundle, aligned.files, differences=differences(diagnosis, read_back(bundle)))
    for evidence in widening_evidence(diagnosis, jobs):
        bundle = pack(evidence, hosts, Renamer(finder, key))
        if found := counterparts(jobs, read_back(bundle), Renamer(finder, key)):
            return Redaction(bundle, aligned.files, list(zip(jobs, found, strict=True)))
    raise InputError(f"The verdict on job {selection.job} rests on more than its own lines. Redact without --job.")


def _chosen_jobs(diagnosis: Diagnosis, selection: Selection) -> list[Job]:
    if selection.job is None:
        if selection.schedd is not None:
            raise InputError("--schedd only says whose job is meant, so it needs --job.")
        return []
    if jobs := list(selection.jobs_in(diagnosis)):
        return jobs
    whose = f" of {selection.schedd}" if selection.schedd else ""
    raise InputError(f"No log names job {selection.job}{whose}. Redact without --job, to share what blocks the pool.")
