"""One side's log alone must give what it can, and be no surer than it may."""

import pytest

from pools import rows, written

STARTED = "0 Started shadow for job 1.0 on $MATCH, (shadow pid = 23)\n"
ACCEPTED = "0 (1.0) (23): Request to run on $SLOT $EP was ACCEPTED\n"
NEGOTIATING = "0 Negotiating with alice@example.org at $AP\n"
IGNORED = "1 Error: Ignoring submitter for this cycle"
UNSENT = "0 Failed to send REQUEST_CLAIM to startd $MATCH: "


@pytest.mark.parametrize(
    ("log", "lines", "cause", "confidence"),
    [
        (
            "NegotiatorLog",
            NEGOTIATING + "1 condor_read(): timeout reading 5 bytes from schedd alice.\n" + IGNORED,
            "schedd_unreachable",
            "certain",
        ),
        (
            "NegotiatorLog",
            NEGOTIATING + "1 Failed to get reply from schedd\n" + IGNORED,
            "schedd_unreachable",
            "likely",
        ),
        (
            "NegotiatorLog",
            NEGOTIATING + "1 ERROR: AUTHENTICATE:1003:Failed to authenticate with any method\n" + IGNORED,
            "negotiation_denied",
            "certain",
        ),
        ("NegotiatorLog", "0 Rejected 1.0 alice@example.org $AP: no match found", "no_match", "likely"),
        (
            "NegotiatorLog",
            "0 Rejected 1.0 alice@example.org $AP: insufficient priority",
            "insufficient_priority",
            "certain",
        ),
        ("NegotiatorLog", "0 Rejected 1.0 alice@example.org $AP: group quota exceeded", "quota_exceeded", "certain"),
        ("NegotiatorLog", "0 Rejected 1.0 alice@example.org $AP: a reason of a later release", "unknown", "possible"),
        ("NegotiatorLog", "0 Matched 1.0 alice@example.org $AP preempting none $EP $SLOT", "unknown", "possible"),
        ("SchedLog", "0 Unknown negotiator (10.0.0.9).  Aborting negotiation.", "negotiation_denied", "certain"),
        ("SchedLog", "0 Request was NOT accepted for claim $MATCH 1.0", "claim_refused", "likely"),
        ("SchedLog", UNSENT + "SECMAN:2003:TCP connection to startd failed.", "startd_unreachable", "certain"),
        ("SchedLog", UNSENT + "SECMAN:2007:Failed to end classad message.", "startd_unreachable", "likely"),
        ("SchedLog", UNSENT + "AUTHENTICATE:1003:Failed to authenticate with any method", "claim_denied", "certain"),
        (
            "SchedLog",
            "0 Failed to connect to startd <10.0.0.2:41>\n0 Match record (<10.0.0.2:41>, 1, 0) deleted",
            "startd_unreachable",
            "certain",
        ),
        (
            "SchedLog",
            "0 Timed out requesting claim $MATCH after REQUEST_CLAIM_TIMEOUT=1800 seconds.",
            "match_timed_out",
            "certain",
        ),
        (
            "SchedLog",
            "0 Response problem from startd when requesting claim $MATCH 1.0.\n"
            + UNSENT
            + "CEDAR:6004:failed reading from socket",
            "claim_lost",
            "likely",
        ),
        ("SchedLog", STARTED + "1 Shadow pid 23 for job 1.0 exited with status 108", "activation_refused", "likely"),
        ("SchedLog", STARTED + "1 Shadow pid 23 for job 1.0 exited with status 44", "shadow_failed", "certain"),
        ("SchedLog", STARTED + "1 Shadow pid 23 for job 1.0 exited with status 4", "shadow_exception", "likely"),
        ("SchedLog", STARTED + "9 Shadow pid 23 for job 1.0 exited with status 115", "ok", "certain"),
        ("SchedLog", STARTED + "9 Shadow pid 23 for job 1.0 exited with status 107", "unknown", "possible"),
        (
            "SchedLog",
            STARTED + "9 Shadow pid 23 for job 1.0 exited with status 107\n9 Putting job 1.0 on hold",
            "job_held",
            "certain",
        ),
        (
            "StartLog",
            "0 slot1: Got activate_claim request from shadow (10.0.0.1)\n0 slot1: Machine Requirements check (state 1:Unavail) failed!\n0 slot1: Slot Requirements not satisfied. Analysis:",
            "activation_refused",
            "certain",
        ),
        (
            "StartLog",
            "0 slot1: State change: claiming protocol successful\n0 slot1: State change: IS_OWNER is true.",
            "claim_lost",
            "certain",
        ),
        ("StartLog", "0 slot1: State change: claim lease expired (condor_schedd gone?)", "claim_lost", "likely"),
        (
            "ShadowLog",
            "0 (1.0) (23): DCStartd::activateClaim: successfully sent command, reply is: 1\n" + ACCEPTED,
            "ok",
            "likely",
        ),
        (
            "ShadowLog",
            ACCEPTED + '1 (1.0) (23): ERROR "Error from $SLOT: no scratch" at line 5 in file a.cpp',
            "starter_failed",
            "likely",
        ),
        (
            "ShadowLog",
            ACCEPTED
            + "0 (1.0) (23): Can no longer talk to condor_starter $EP\n0 (1.0) (23): Reconnect FAILED: Job not found at execution machine",
            "starter_failed",
            "likely",
        ),
        (
            "ShadowLog",
            ACCEPTED + "90 (1.0) (23): Can no longer talk to condor_starter $EP",
            "connection_lost",
            "likely",
        ),
        (
            "ShadowLog",
            ACCEPTED
            + "90 (1.0) (23): Can no longer talk to condor_starter $EP\n99 (1.0) (23): Reconnect SUCCESS: connection re-established",
            "ok",
            "likely",
        ),
        (
            "StarterLog",
            "0 Failed to open '/home/out' as standard output: Permission denied (errno 13)\n0 Failed to start job, exiting",
            "job_held",
            "likely",
        ),
    ],
)
def test_verdict(log, lines, cause, confidence):
    assert rows(written(**{log: lines}).attempts, "cause", "confidence") == [(cause, confidence)]


@pytest.mark.parametrize(
    ("log", "lines"),
    [
        ("StartLog", "0 Error: can't find resource with ClaimId ($EP#17#8#...) for 443 (RELEASE_CLAIM)"),
        (
            "StartLog",
            "0 Error: can't find resource with ClaimId ($EP#17#8#...)\n0 Error: can't find resource with ClaimId ($EP#17#8#...) -- perhaps this claim was already removed?",
        ),
        ("StartLog", "0 slot1: Changing state and activity: Claimed/Idle -> Preempting/Killing"),
        ("SchedLog", "0 match ($MATCH) out of jobs; relinquishing\n0 Match record ($MATCH, -1.-1) deleted"),
        ("NegotiatorLog", "0 Negotiation with alice skipped because submitterCeiling remaining is 2147483647"),
        (
            "NegotiatorLog",
            "0 ** condor_negotiator (CONDOR_NEGOTIATOR) STARTING UP\n0 ---------- Started Negotiation Cycle ----------\n0 Couldn't fetch ads: communication error\n0 Aborting negotiation cycle",
        ),
    ],
)
def test_what_only_sounds_bad_is_no_attempt(log, lines):
    logs = written(**{log: lines})
    assert logs.attempts.empty
    assert logs.findings.query("severity > 'note'").empty
