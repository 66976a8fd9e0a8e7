"""The words with which a rejection, an eviction, a lost connection or a daemon's death is explained."""

from condorlog_parsers.phrase import Phrase

FAILED_MATCH = "failed_match"
"""Stands for the kind of the negotiator's last reason, as condor_q gives it."""
_REJECTIONS = f"rejected rejection_reason job_rejected {FAILED_MATCH}"
_FATAL = "fatal_error"
_FAILED_SETUP = f"setup_problem {_FATAL}"

PHRASES = [
    Phrase("limit_reached", _REJECTIONS, r"(?:^|: )concurrency\s+limit\s*(?P<limit>.*?)\s*(?:reached|$)"),
    Phrase("preemption_false", _REJECTIONS, r"(?:^|: )PREEMPTION_"),
    Phrase("over_quota", _REJECTIONS, r"(?:^|: )group\s+quota\s+exceeded"),
    Phrase(
        "over_fair_share",
        _REJECTIONS,
        r"(?:^|: )(?:insufficient\s+priority|(?:submitter\s+limit|fair\s+share)\s+exceeded)",
    ),
    Phrase(
        "nothing_found",
        _REJECTIONS,
        r"(?:^|: )(?:no\s+match\s+found|insufficient\s+bandwidth|network\s+share\s+exceeded)",
    ),
    Phrase("by_policy", "eviction_reason", "PREEMPT is"),
    Phrase("by_rank", "eviction_reason", "machine rank"),
    Phrase("by_priority", "eviction_reason", "user priority"),
    Phrase("by_command", "eviction_reason", "VACATE"),
    Phrase(
        "from_starter",
        f"going_on_hold {_FATAL}",
        r'(?:^|ERROR "|: )Error from (?:starter on )?(?P<slot>[^\s:]+): ?(?P<starters_words>.*)',
    ),
    Phrase("starter_unheard", _FATAL, r'(?:^|ERROR ")Can no longer talk'),
    Phrase("starter_not_found", "reconnect_failed", "not found"),
    Phrase("lease_ran_out", "reconnect_failed", "too long"),
    Phrase("procd_error", _FAILED_SETUP, r"(?i)procd"),
    Phrase("no_scratch", _FAILED_SETUP, r"couldn't create dir (?P<path>.+): (?P<error>[^:]+)$|stat failed"),
    Phrase("no_account", _FAILED_SETUP, r'Uid for "?(?P<owner>[^\s"]+)|what user to run'),
    Phrase(
        "uploads_waiting",
        "transfer_queue_load",
        r"active up=(?P<n_active>\d+)/(?P<limit>\d+).*waiting up=(?P<n_waiting>[1-9]\d{0,8})",
    ),
    Phrase("drain_reason", "drain_requested", r'DrainReason = "(?P<purpose>[^"]{1,80})"'),
    Phrase("by_defrag", "drain_requested", r'DrainReason = "Defrag\b'),
    Phrase("corrupt_record", _FATAL, r"corrupt log record (?P<record>\d+)"),
    Phrase("assertion", _FATAL, r'(?:^|ERROR ")Assertion'),
    Phrase("signal", "child_died shadow_died", r"signal (?P<signal>\d+)"),
    Phrase("own_fault", "child_died", r"Segmentation|Abort"),
]
