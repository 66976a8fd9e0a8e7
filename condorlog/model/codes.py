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

    EACCES = 13


class FactoryPause(IntEnum):
    """Why a job factory makes no more jobs."""

    INVALID = -1
    HELD = 1
    NO_MORE_ITEMS = 2
    CLUSTER_REMOVED = 3
