"""Which of the schedd's or the negotiator's limits a line speaks of."""

from condorlog_parsers.phrase import Phrase
from condorlog_parsers.phrases.outcomes import FAILED_MATCH

_REJECTIONS = f"rejected rejection_reason job_rejected {FAILED_MATCH}"

PHRASES = [
    Phrase("at_max_jobs", "requests_withheld", "MAX_JOBS_RUNNING"),
    Phrase("short_of_swap", "requests_withheld", "^Swap"),
    Phrase("curbed", "requests_withheld", "^Matchmaking curb"),
    Phrase("own_transfers_queued", "requests_withheld", r"has (?P<n_jobs>\d+) jobs in the transfer queue"),
    Phrase(
        "downloads_waiting",
        "transfer_queue_load",
        r"down=\d+/(?P<limit>\d+);\s*waiting up=\d+ down=(?P<n_waiting>[1-9]\d{0,8})",
    ),
    Phrase("several_limits", _REJECTIONS, r"(?:^|: )concurrency\s+limit\s[^,]+,"),
    Phrase("limit_in_set", _REJECTIONS, r"(?:^|: )concurrency\s+limit\s(?:\S+,\s)*?(?P<limit_set>\w[\w.]*)\.\w"),
]
