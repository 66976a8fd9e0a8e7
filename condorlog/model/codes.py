"""HTCondor's numeric codes, under the names that its source gives them."""

from enum import IntEnum


class ShadowExit(IntEnum):
    EXCEPTION = 4
    DPRINTF_ERROR = 44
    EXITED = 100
    CKPTED = 101
    KILLED = 102
    COREDUMPED = 103
    NO_MEM = 105
    SHADOW_USAGE = 106
    SHOULD_REQUEUE = 107
    NOT_STARTED = 108
    BAD_STATUS = 109
    EXEC_FAILED = 110
    SHOULD_HOLD = 112
    SHOULD_REMOVE = 113
    MISSED_DEFERRAL_TIME = 114
    EXITED_AND_CLAIM_CLOSING = 115
    RECONNECT_FAILED = 116


JOB_FINISHED = {ShadowExit.EXITED, ShadowExit.COREDUMPED, ShadowExit.EXITED_AND_CLAIM_CLOSING}


class StarterExit(IntEnum):
    NORMAL = 0
    LOST_SHADOW_CONNECTION = 2


class DaemonExit(IntEnum):
    NORMAL = 0
    EXCEPTION = 4
    DPRINTF_ERROR = 44
    NO_RESTART = 99
    NOT_FOUND = 127


class JobEventCode(IntEnum):
    SUBMIT = 0
    EXECUTE = 1
    EVICTED = 4
    TERMINATED = 5
    SHADOW_EXCEPTION = 7
    ABORTED = 9
    HELD = 12
    RELEASED = 13
    NODE_EXECUTE = 14
    RECONNECT_FAILED = 24


STATE_AFTER: dict[int, str] = dict.fromkeys(JobEventCode, "waiting") | {
    JobEventCode.EXECUTE: "running",
    JobEventCode.NODE_EXECUTE: "running",
    JobEventCode.TERMINATED: "finished",
    JobEventCode.ABORTED: "removed",
    JobEventCode.HELD: "held",
}

STATE_OF_JOB_STATUS = {"1": "waiting", "3": "removed", "4": "finished", "5": "held"} | dict.fromkeys("267", "running")


class Errno(IntEnum):
    """Linux's numbers, whatever system condorlog runs on."""

    ENOENT = 2
    ENOEXEC = 8
    EACCES = 13
    EISDIR = 21
    ENOSPC = 28
    ETIME = 62
    EDQUOT = 122


class Hold(IntEnum):
    """HoldReasonCode. Older releases use 12 for any failed download and 13 for any failed upload."""

    USER_REQUEST = 1
    JOB_POLICY = 3
    CORRUPTED_CREDENTIAL = 4
    JOB_POLICY_UNDEFINED = 5
    FAILED_TO_CREATE_PROCESS = 6
    UNABLE_TO_OPEN_OUTPUT = 7
    UNABLE_TO_OPEN_INPUT = 8
    UNABLE_TO_OPEN_OUTPUT_STREAM = 9
    UNABLE_TO_OPEN_INPUT_STREAM = 10
    INVALID_TRANSFER_ACK = 11
    TRANSFER_OUTPUT_ERROR = 12
    TRANSFER_INPUT_ERROR = 13
    IWD_ERROR = 14
    SUBMITTED_ON_HOLD = 15
    SPOOLING_INPUT = 16
    INVALID_TRANSFER_GO_AHEAD = 18
    HOOK_PREPARE_JOB_FAILURE = 19
    MISSED_DEFERRED_EXECUTION_TIME = 20
    STARTD_HELD_JOB = 21
    UNABLE_TO_INIT_USER_LOG = 22
    FAILED_TO_ACCESS_USER_ACCOUNT = 23
    INVALID_CRON_SETTINGS = 25
    SYSTEM_POLICY = 26
    SYSTEM_POLICY_UNDEFINED = 27
    MAX_TRANSFER_INPUT_SIZE_EXCEEDED = 32
    MAX_TRANSFER_OUTPUT_SIZE_EXCEEDED = 33
    JOB_OUT_OF_RESOURCES = 34
    INVALID_DOCKER_IMAGE = 35
    FAILED_TO_CHECKPOINT = 36
    EC2_USER_ERROR = 37
    EC2_INTERNAL_ERROR = 38
    EC2_ADMIN_ERROR = 39
    EC2_CONNECTION_PROBLEM = 40
    EC2_SERVER_ERROR = 41
    EC2_INSTANCE_POTENTIALLY_LOST = 42
    PRE_SCRIPT_FAILED = 43
    POST_SCRIPT_FAILED = 44
    SINGULARITY_TEST_FAILED = 45
    JOB_DURATION_EXCEEDED = 46
    JOB_EXECUTE_EXCEEDED = 47
    HOOK_SHADOW_PREPARE_JOB_FAILURE = 48
    CANNOT_SWITCH_PRIMARY_GROUP = 49


class OutOf(IntEnum):
    """Subcodes of `Hold.JOB_OUT_OF_RESOURCES`."""

    UNSTATED = 0
    MEMORY = 102
    DISK = 104


class PluginFault(IntEnum):
    """Subcodes of a failed transfer. With these, the job goes back to the queue and is not held."""

    NOT_FOUND = -1001
    NOT_OPERATIONAL = -1002
    EXEC_FAILED = -1003
    NO_RESULT_REPORTED = -1004
