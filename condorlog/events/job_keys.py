"""A job's ID as one integer, so that millions can be sorted and joined. Keys sort as the IDs do."""

import numpy as np
import pyarrow as pa

from condorlog.basics.columns import Integers
from condorlog.events import strings
from condorlog.model.identifiers import job_order

NO_JOB = -1
"""Also for an ID with more digits than fit."""

_CLUSTERS, _PROCS = 1 << 31, 1 << 20
N_KEYS = _CLUSTERS * _PROCS
_LONGEST = 19


def job_key(job: str | None) -> int:
    cluster, proc = job_order(job) if job else (_CLUSTERS, 0)
    return cluster * _PROCS + proc if cluster < _CLUSTERS and proc < _PROCS else NO_JOB


def job_keys(column: pa.Array) -> Integers:
    """Of IDs in any spelling, such as `00012.00003` or `12, 3`."""
    which, distinct = strings.numbered(column)
    characters = strings.characters(distinct)
    cluster, proc, n_marks = np.zeros((3, len(distinct)), np.int64)
    is_job = ~characters[:, _LONGEST:].any(axis=1)
    for place in np.ascontiguousarray(characters[:, :_LONGEST].T):
        is_digit, is_mark = place - ord("0") < 10, (place == ord(".")) | (place == ord(","))
        is_job &= is_digit | is_mark | (place == ord(" ")) | (place == 0)
        n_marks += is_mark
        cluster = np.where(is_mark, proc, cluster)
        proc = np.where(is_digit, proc * 10 + (place - ord("0")), proc * ~is_mark)
    is_job &= (n_marks == 1) & (cluster < _CLUSTERS) & (proc < _PROCS)
    return np.where(is_job, cluster * _PROCS + proc, NO_JOB)[which]


def keys_of_cluster(cluster: int) -> tuple[int, int]:
    """Its first key, and the next cluster's."""
    return min(cluster, _CLUSTERS) * _PROCS, min(cluster + 1, _CLUSTERS) * _PROCS


def clusters_and_procs(keys: Integers) -> tuple[Integers, Integers]:
    return keys // _PROCS, keys % _PROCS


def job_ids(keys: Integers) -> list[str]:
    return list(map("{}.{}".format, *(part.tolist() for part in clusters_and_procs(keys))))
