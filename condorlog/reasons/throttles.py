"""The schedd holds its own jobs back."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Alone, Reason
from condorlog_parsers.samples import USER

_AT_LIMIT = Alone(Severity.note, matters_afterwards=True)
_FOR_SOME_JOBS = _AT_LIMIT._replace(blocks_jobs=False)
_QUEUED = Alone(Severity.note, headline="File transfers wait on {schedd}", at_least=2, blocks_jobs=False)
_STATS = "TransferQueueManager stats: active"

REASONS = [
    Reason("max_jobs_running", "schedd_limit", ADMIN, alone=_AT_LIMIT,
        when=said("at_max_jobs"),
        says="it has reached MAX_JOBS_RUNNING",
        more="It asks for no more slots, even when some are free.",
        steps=[Step("Wait for its running jobs to end, or raise the limit if {daemon_host} has the memory for more shadows.",
                    c.settings("schedd", "MAX_JOBS_RUNNING"))],
        sample=s.schedd("Reached MAX_JOBS_RUNNING: no more can run")),
    Reason("max_jobs_lowered", "schedd_limit", ADMIN,
        alone=Alone(Severity.warning, headline="The schedd on {schedd} evicted its own jobs", matters_afterwards=True),
        when=said("schedd_preempting"),
        says="MAX_JOBS_RUNNING was lowered below the number that were running",
        steps=[Step("The jobs go back to the queue. If that was not meant, raise the limit and run condor_reconfig on "
                    "{schedd}.", c.settings("schedd", "MAX_JOBS_RUNNING"))],
        sample=s.schedd("Preempting 2 jobs due to MAX_JOBS_RUNNING change")),
    Reason("too_little_swap", "schedd_limit", ADMIN, alone=_AT_LIMIT._replace(severity=Severity.warning),
        when=said("short_of_swap"),
        says="it finds too little swap space for another shadow",
        steps=[Step("If {schedd} has enough memory, set RESERVED_SWAP to 0, which turns this check off, and run "
                    "condor_reconfig there. Otherwise add swap space.",
                    c.settings("schedd", "RESERVED_SWAP", "SHADOW_SIZE_ESTIMATE"))],
        sample=s.schedd("Swap space estimate reached! No more jobs can be run!")),
    Reason("matchmaking_curbed", "schedd_limit", ADMIN, alone=_AT_LIMIT,
        when=said("curbed"),
        says="CURB_MATCHMAKING is true",
        more="By default, that means that the schedd is overloaded, or that many jobs wait for their input files.",
        steps=[Step("It ends by itself when the load falls. See which part of the expression is true:",
                    c.settings("schedd", "CURB_MATCHMAKING"),
                    c.Command("condor_status -schedd {host} -af:l RecentDaemonCoreDutyCycle "
                              "TransferQueueNumWaitingToUpload", "schedd"))],
        sample=s.schedd("Matchmaking curb limits evaluated to true; not offering jobs to matchmaker this round.")),
    Reason("user_fills_transfer_queue", "schedd_limit", ADMIN, alone=_FOR_SOME_JOBS,
        when=said("requests_withheld") & said("own_transfers_queued"),
        says="{submitter} has {n_jobs} jobs in the transfer queue, and gets no more matches for now",
        steps=[Step("Wait, or send less input with each job.", who=OWNER),
               Step("If the disk and network of {schedd} can take more, raise the limit for each user. By default it is "
                    "a fifth of MAX_CONCURRENT_UPLOADS.",
                    c.settings("schedd", "MAX_CONCURRENT_UPLOADS_PER_USER", "MAX_CONCURRENT_UPLOADS"))],
        sample=s.schedd(f"Submitter {USER} has 20 jobs in the transfer queue, will not request matches this cycle.")),
    Reason("start_rate_limited", "schedd_limit", ADMIN, alone=_FOR_SOME_JOBS,
        when=said("start_rate_limited"),
        says="the startup limit {limit_name} lets only so many jobs start in a given time",
        steps=[Step("Wait: the jobs start more slowly, and the limit expires unless it is renewed. If it is too strict, "
                    "change it in the program that set it on the schedd.")],
        sample=s.schedd("StartupLimit summary name=slow-site uuid=5b1f ignored_delta=12 block_seconds_delta=30 window_start=1 window_end=61")),
    Reason("upload_queue_full", "transfer_queued", ADMIN, alone=_QUEUED,
        when=said("uploads_waiting"),
        says="the schedd's transfer queue is full",
        more="MAX_CONCURRENT_UPLOADS is {limit}, and the number of jobs that wait is {n_waiting}.",
        steps=[Step("Jobs keep their slots while they wait. If the disk and network of {schedd} can take more, raise these:",
                    c.settings("schedd", "MAX_CONCURRENT_UPLOADS", "FILE_TRANSFER_DISK_LOAD_THROTTLE"))],
        sample=s.shadow() | s.schedd(f"+9 {_STATS} up=1/1 down=0/100; waiting up=3 down=0")),
    Reason("download_queue_full", "transfer_queued", ADMIN, alone=_QUEUED,
        when=said("downloads_waiting"),
        says="the transfer queue takes the output of at most {limit} jobs at once, and {n_waiting} wait",
        steps=[Step("Wait: the jobs keep their slots meanwhile. If the disk and network of {schedd} can take more, raise these:",
                    c.settings("schedd", "MAX_CONCURRENT_DOWNLOADS", "FILE_TRANSFER_DISK_LOAD_THROTTLE"))],
        sample=s.schedd(*s.every_minute(f"{_STATS} up=0/100 down=2/2; waiting up=0 down=5"))),
    Reason("transfer_took_too_long", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, headline="The schedd on {schedd} cut off a file transfer", blocks_jobs=False,
                    matters_afterwards=True),
        when=said("transfer_too_old"),
        says="it took longer than MAX_TRANSFER_QUEUE_AGE, {seconds} s",
        steps=[Step("Look for a slow or hung disk or network. If the files are just very large, allow more time, or "
                    "fewer transfers at once.",
                    c.settings("schedd", "MAX_TRANSFER_QUEUE_AGE", "MAX_CONCURRENT_UPLOADS", "MAX_CONCURRENT_DOWNLOADS"))],
        sample=s.schedd("TransferQueueManager: forcibly dequeueing  ancient (7300s old) entry for job 1.0, because it is older than MAX_TRANSFER_QUEUE_AGE=7200s.")),
]  # fmt: skip
