"""Holds that the schedd makes or averts by itself, and jobs that wait for a set time."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import written_by

_SCHEDD = [
    *says("hold_averted", "25.14", "not holding job {job_id=1.0} because of successful eviction transform"),
    *says(
        "eviction_transform_applied",
        "25.14",
        "TransformOnEvict={name=RequestMemory} applied to job {job_id=1.0}, skipping other transforms",
    ),
    *says("expansion_failed", "23.9", "Putting job {job_id=1.0} on hold - cannot expand $${expression=(Missing)}"),
    *says("owner_unusable", "25.14", "init_user_ids({owner=alice}) failed - putting job on hold."),
]

_STARTER = [
    *says("job_deferred", "23.9", "Job {job_id=1.0} deferred for {seconds=898} seconds"),
    *says("deferral_missed", "25.14", "Job {job_id=1.0} missed its execution time.{}"),
]

RULES = written_by("schedd", *_SCHEDD) + written_by("starter", *_STARTER)
