"""A concurrency limit, a group's quota or a submitter's ceiling keeps jobs waiting."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, Alone, Lasts, Reason
from condorlog_parsers.samples import USER

_LIMIT_STORY = (
    "[Running jobs hold {in_use} of the {maximum} of {limit_name}, and this one asks for {wanted}. ]"
    "Limits are checked before anything else, so the job may also fit nowhere."
)
_RAISE_LIMIT = [
    Step("{wait_or}raise the limit on the central manager and run condor_reconfig there.",
         c.settings("negotiator", "[{limit}_LIMIT]", "CONCURRENCY_LIMIT_DEFAULT")),
    Step("A limit of the set {limit_set} that has no setting of its own takes this one first:",
         c.settings("negotiator", "CONCURRENCY_LIMIT_DEFAULT_{limit_set}"), only_if=said("limit_in_set")),
]  # fmt: skip
_QUOTA = c.settings("negotiator", "[GROUP_QUOTA_{group}]", "[GROUP_QUOTA_DYNAMIC_{group}]", "GROUP_ACCEPT_SURPLUS")
_GROUP_NAMES = c.settings("negotiator", "GROUP_NAMES")
_WARNING = "group quotas: WARNING:"

REASONS = [
    Reason("limit_used_up", "concurrency_limit", ADMIN,
        when=said("limit_reached"),
        says="the concurrency limit[ {limit}] is used up",
        more=_LIMIT_STORY,
        steps=_RAISE_LIMIT,
        sample=s.rejected("concurrency limit lic.matlab reached")),
    Reason("limits_used_up", "concurrency_limit", ADMIN,
        when=said("limit_reached") & said("several_limits"),
        says="the concurrency limits {limit} are used up",
        more=_LIMIT_STORY,
        steps=_RAISE_LIMIT,
        sample=s.rejected("concurrency limit database, matlab reached")),
    Reason("group_at_quota", "quota_exceeded", ADMIN,
        when=said("quota") | said("over_quota"),
        says="the group[ {group}] is at its quota[ of {quota}]",
        more="[Group {group} has a quota of {quota}, uses {used} and asks for {requested}.]",
        steps=[Step("{wait_or}raise the quota, or let the group use idle slots with GROUP_ACCEPT_SURPLUS.", c.QUOTAS, _QUOTA)],
        sample=s.rejected("group quota exceeded")),
    Reason("group_without_quota", "quota_exceeded", ADMIN,
        alone=Alone(Severity.note, Lasts.UNTIL_RESTART, "A group can use only surplus slots", blocks_jobs=False),
        when=said("quota", quota=0, config_quota=0) | said("group_has_no_quota"),
        says="the group {group} has no quota",
        more="Its jobs run only if it may accept surplus, and other groups leave some.",
        steps=[Step("If that was not meant, give it a quota or let it accept surplus. Then run condor_reconfig on the "
                    "central manager.", c.QUOTAS, _QUOTA)],
        sample=s.cycles(f'{_WARNING} no quota specified for group "physics", defaulting to zero')),
    Reason("parent_group_at_quota", "quota_exceeded", ADMIN, priority=FIRST,
        alone=Alone(Severity.note, headline="A subgroup gets fewer slots than it asks for", blocks_jobs=False),
        when=said("group_capped_by_parent"),
        says="{group} is limited by the quota of its parent group {parent_group}",
        steps=[Step("{wait_or}raise the quota of {parent_group}, or let it accept surplus.", c.QUOTAS,
                    c.settings("negotiator", "GROUP_QUOTA_{parent_group}", "GROUP_QUOTA_DYNAMIC_{parent_group}",
                               "GROUP_ACCEPT_SURPLUS_{parent_group}"))],
        sample=s.cycles("Group physics with accept_surplus=false has total usage = 8 and config quota of 8 -- constraining allocation in subgroup physics.cms to 2")),
    Reason("parent_group_missing", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, Lasts.UNTIL_RESTART, "The negotiator ignores the group {group}", blocks_jobs=False),
        when=said("group_has_no_parent"),
        says="its parent group {parent_group} is not in GROUP_NAMES",
        steps=[Step("Add the parent, give it a quota, and run condor_reconfig on the central manager.", _GROUP_NAMES)],
        sample=s.cycles(f"{_WARNING} ignoring group name physics.cms with missing parent physics")),
    Reason("group_unknown", "daemon_fault", OWNER,
        alone=Alone(Severity.note, headline="Jobs name a group that the negotiator does not know", blocks_jobs=False),
        when=said("group_undefined"),
        says="{group} is not in GROUP_NAMES, so they count under {fallback_group}",
        steps=[Step("Check the spelling of the jobs' accounting_group against this list:", _GROUP_NAMES)],
        sample=s.cycles(f"{_WARNING} defaulting undefined group name fysics to group <none>")),
    Reason("quotas_scaled_down", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline="The groups' quotas add up to more than there is", blocks_jobs=False),
        when=said("quota_rescaled"),
        says="the quota of {group} is scaled down from {config_quota} to {quota}",
        steps=[Step("If machines are missing from the pool, bring them back. Otherwise lower the quotas.", c.QUOTAS,
                    c.settings("negotiator", "NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION"))],
        sample=s.cycles(f"{_WARNING} static quota for group physics rescaled from 100 to 62.5")),
    Reason("submitter_at_ceiling", "quota_exceeded", ADMIN,
        when=said("ceiling_reached"),
        says="{submitter} is at the ceiling[ of {ceiling}] that an administrator has set",
        steps=[Step("{wait_or}change the ceiling. The second command removes it. To raise it instead, put a number in "
                    "place of -1.", c.PRIORITIES,
                    c.Command("condor_userprio -setceiling {submitter} -1"))],
        sample=s.cycles(f"Negotiation with {USER} skipped because submitterCeiling remaining is 0")),
]  # fmt: skip
