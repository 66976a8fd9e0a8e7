"""Makes logs fit to post: what HTCondor wrote stays, what people wrote is replaced, and the verdicts are the same."""

from dataclasses import dataclass, field

from condorlog.basics.errors import InputError
from condorlog.diagnose import Diagnosis, Job
from condorlog.events import File
from condorlog.pipeline import no_garbage_collection
from condorlog.redact.bundle import Bundle, mark, pack
from condorlog.redact.comparison import counterparts, differences, read_back
from condorlog.redact.documents import whole_document
from condorlog.redact.evidence import Extent, widening_evidence
from condorlog.redact.lines import LineMarker
from condorlog.redact.paths import host_spellings
from condorlog.redact.printouts import Printouts
from condorlog.redact.renaming import Renamer
from condorlog.tables.selection import Selection

__all__ = ["Redaction", "redact"]


@dataclass
class Redaction:
    bundle: Bundle
    files: list[File]
    """All that were read, whether or not they are in the bundle."""
    after: Diagnosis | None
    """Of the bundle."""
    jobs: list[tuple[Job, Job]] = field(default_factory=list)
    """If the bundle is cut down to some jobs: each as the logs show it, and as the bundle does."""
    extent: Extent | None = None
    is_uncut: bool = False
    """Whether jobs were chosen, but no part of the logs gives their verdicts."""
    differences: list[str] = field(default_factory=list)


@no_garbage_collection()
def redact(diagnosis: Diagnosis, selection: Selection, keep_paths: bool = False) -> Redaction:
    files, hosts = diagnosis.pool.aligned.files, host_spellings(diagnosis.pool.aligned)
    jobs = _chosen_jobs(diagnosis, selection)
    printouts = Printouts(files)
    documents = [whole_document(file, printouts) for file in files if file.is_understood]
    renamer = Renamer(LineMarker(keep_paths, printouts.reasons))
    # All the logs are marked, so that a name is the same with and without --job.
    mark(documents, files, hosts, renamer)
    slips = [clue.fields for job in diagnosis.jobs.unusual for clue in job.clues if clue.kind == "misspelt"]
    renamer.settle((slip["written"], slip["meant"]) for slip in slips)
    for extent, evidence in widening_evidence(diagnosis, jobs, printouts) if jobs else ():
        mark(evidence, files, hosts, renamer)
        bundle = pack(evidence, files, hosts, renamer)
        after = read_back(bundle)
        if found := counterparts(diagnosis, jobs, after, renamer):
            return Redaction(bundle, files, after, list(zip(jobs, found, strict=True)), extent)
    bundle = pack(documents, files, hosts, renamer)
    del documents, renamer
    after = read_back(bundle)
    return Redaction(bundle, files, after, is_uncut=bool(jobs), differences=differences(diagnosis, after))


def _chosen_jobs(diagnosis: Diagnosis, selection: Selection) -> list[Job]:
    if selection.job is None:
        if selection.schedd is not None:
            raise InputError("--schedd only says whose job is meant, so it needs --job.")
        return []
    if jobs := list(selection.jobs_in(diagnosis)):
        return jobs
    whose = f" of {selection.schedd}" if selection.schedd else ""
    raise InputError(f"No log names job {selection.job}{whose}. Redact without --job, to share what blocks the pool.")
