"""The entries that are read, each with its code, its kind and the words that open it."""

import re

# An entry that means the same as a daemon's message has that message's kind, and so its phrases and reasons.
EVENTS = [
    (0, "submitted", "Job submitted from host"),
    (1, "executing", "Job executing on host"),
    (2, "remote_error", r"(?:\(\d\) )?Job (?:file not executable|not properly linked for Condor)\."),
    (4, "vacate_reason", r"Job was evicted\.?"),
    (5, "job_terminated", r"Job terminated\.?"),
    (6, "usage_updated", r"Image size of job updated: \d+"),
    (7, "fatal_error", "Shadow exception!"),
    (9, "being_removed", r"Job was aborted(?: by the user)?\.?"),
    (10, "run_suspended", r"Job was suspended\.?"),
    (11, "run_unsuspended", r"Job was unsuspended\.?"),
    (12, "going_on_hold", r"Job was held\.?"),
    (13, "job_released", r"Job was released\.?"),
    (14, "node_executing", r"Node \d+ executing on host"),
    (16, "post_script_ended", r"POST Script terminated\."),
    (21, "remote_error", r"Error from \w+ on \S+(?: at \S+)?:"),
    (21, "remote_message", r"(?:Warning|Message) from \w+ on \S+(?: at \S+)?:"),
    (22, "starter_lost", "Job disconnected, (?:attempting to|can ?not) reconnect"),
    (23, "reconnected", "Job reconnected to"),
    (24, "reconnect_failed", "Job reconnection failed"),
    (26, "grid_resource_down", "Detected Down Grid Resource"),
    (27, "sent_to_grid", "Job submitted to grid resource"),
    (40, "input_queued", "Entered queue to transfer input files"),
    (40, "input_started", "Started transferring input files"),
    (40, "input_arrived", "Finished transferring input files"),
    (40, "output_queued", "Entered queue to transfer output files"),
    (40, "output_started", "Started transferring output files"),
    (40, "output_arrived", "Finished transferring output files"),
]
HEADLINE = re.compile("|".join(f"({words})" for _, _, words in EVENTS))
KIND_OF_CODE = dict.fromkeys(range(47), "other_event") | {code: kind for code, kind, _ in EVENTS[::-1] if code != 40}
KINDS = {"being_requeued", *KIND_OF_CODE.values(), *(kind for _, kind, _ in EVENTS)}
