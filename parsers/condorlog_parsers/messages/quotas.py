"""NegotiatorLog: ceilings, and faults of the groups' quotas and of the negotiator's other settings."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import written_by

RULES = written_by(
    "negotiator",
    *says("ceiling_set", "23.9", "Setting the ceiling of {submitter=alice@example.org} to {ceiling=2}"),
    *says(
        "ceiling_set",
        "25.14",
        "Set ceiling lease for {submitter=alice@example.org} to {ceiling=2} for 600 seconds",
        "Cancelled ceiling lease for {submitter=alice@example.org}",
    ),
    *says(
        "group_has_no_quota",
        "23.9",
        'group quotas: WARNING: no quota specified for group "{group=group_a}", defaulting to zero',
    ),
    *says(
        "group_has_no_parent",
        "23.9",
        "group quotas: WARNING: ignoring group name {group=group_a.sub} with missing parent {parent_group=group_a}",
    ),
    *says(
        "quota_rescaled",
        "23.9",
        "group quotas: WARNING: {static|dynamic} quota for group {group=group_a} rescaled from {config_quota=100.0} to {quota=62.5}",
    ),
    *says(
        "group_capped_by_parent",
        "23.9",
        "Group {parent_group=group_a} with accept_surplus=false has total usage = 8 and config quota of 8 -- constraining allocation in subgroup {group=group_a.sub} to {quota=2.0}",
    ),
    *says(
        "submitter_name_invalid",
        "23.9",
        "WARNING: ignoring submitter ad with invalid name: {submitter=alice smith@example.org}",
    ),
    *says(
        "prefetch_out_of_time", "23.9", "Prefetch cycle hit deadline of {seconds=60}; skipping remaining submitters."
    ),
    *says("rank_undefined", "23.9", "Failed to evaluate {setting=NEGOTIATOR_PRE_JOB_RANK} expression{.| to a float.}"),
)
