"""Builds the reasons' samples. Join two with `|`. A line that begins with `+90 ` is written after 90 seconds."""

from condorlog_parsers.samples import AP, CLAIMED, EP, SLOT1, USER

Sample = dict[str, str]


def log(name: str, *lines: str, prefix: str = "") -> Sample:
    text, second = "", 0
    for line in lines:
        if line.startswith("+"):
            delay, _, line = line.partition(" ")
            second = int(delay)
        text += f"03/07/26 {10 + second // 3600}:{second // 60 % 60:02}:{second % 60:02} {prefix}{line}\n"
    return {name: text}


def every_minute(*lines: str, times: int = 4) -> list[str]:
    return [f"+{60 * minute} {line}" for minute in range(1, times + 1) for line in lines]


def cycles(*lines: str, times: int = 1, then_without: int = 0) -> Sample:
    start, end = (f"---------- {what} Negotiation Cycle ----------" for what in ("Started", "Finished"))
    opening = start, "Public ads include 1 submitter, 4 startd", f"Negotiating with {USER} at {AP}"
    later = every_minute(*opening, end, times=times + then_without)[times * (len(opening) + 1) :]
    return log("NegotiatorLog", *every_minute(*opening, *lines, end, times=times), *later)


def rejected(why: str, *before: str) -> Sample:
    return cycles(*before, f"Rejected 1.0 {USER} {AP}: {why}")


def schedd(*lines: str) -> Sample:
    return log("SchedLog", f"DaemonCore: command socket at {AP}", *lines)


def claim_not_sent(error: str, *before: str) -> Sample:
    failure = f"Failed to send REQUEST_CLAIM to startd {CLAIMED}: {error}"
    return schedd(*before, failure, f"Match record ({CLAIMED}, 1.0) deleted")


def shadow_exits(status: int, *after: str) -> Sample:
    started = f"Started shadow for job 1.0 on {CLAIMED}, (shadow pid = 23)"
    return schedd(started, f"+9 Shadow pid 23 for job 1.0 exited with status {status}", *after)


def shadow_lines(*lines: str) -> tuple[str, ...]:
    return f"Request to run on {SLOT1} {EP} was ACCEPTED", *lines


def shadow(*lines: str) -> Sample:
    return log("ShadowLog", *shadow_lines(*lines), prefix="(1.0) (23): ")


def held(code: int, subcode: int, reason: str) -> Sample:
    return shadow(f"Job 1.0 going into Hold state (code {code},{subcode}): {reason}")


def startd(*lines: str) -> Sample:
    return log("StartLog", f"DaemonCore: command socket at {EP}", *lines)


def while_running(*lines: str) -> Sample:
    return startd("slot1: Remote job ID is 1.0", "slot1: State change: claim-activation protocol successful", *lines)


def evicted(*lines: str, after: int = 0) -> Sample:
    return while_running(*lines, f"+{after} slot1: Changing state and activity: Claimed/Busy -> Preempting/Vacating")


def starter(*lines: str) -> Sample:
    opening = "** condor_starter (CONDOR_STARTER) STARTING UP", "Job 1.0 set to execute immediately"
    return log("StarterLog.slot1", *opening, *lines)


def analysis(text: str) -> Sample:
    return {"analysis.txt": f"-- Schedd: ap1.example.org : {AP}\n{text}\n"}


def vacated(code: int, reason: str, subcode: int = 0) -> Sample:
    """Only the job event log says why."""
    event = f"004 (001.000.000) 2026-03-07 10:01:30 Job was evicted. Code {code} Subcode {subcode}"
    run = shadow(f"+90 Job 1.0 is being evicted from {SLOT1}")
    return run | {"job.log": f"{event}\n\t(0) CPU times\n\tReason: {reason}\n...\n"}
