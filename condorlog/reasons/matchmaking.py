"""The negotiator passes over a submitter or a slot, or cannot rank the slots."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, Alone, Reason
from condorlog_parsers.samples import SLOT1, USER

REASONS = [
    Reason("slot_has_no_claim_id", "no_match", ADMIN, priority=FIRST,
        alone=Alone(Severity.warning, headline="The negotiator cannot hand out a slot", at_least=3, blocks_jobs=False),
        when=said("slot_has_no_claim_id"),
        says="{slot} fits, but the negotiator has no claim ID for it",
        more="The claim ID is in the slot's private ad, which did not reach the negotiator.",
        steps=[Step("Once is harmless. If it goes on, look in the CollectorLog for that startd's failed updates, and for a "
                    "denied QUERY_STARTD_PVT_ADS. The negotiator needs NEGOTIATOR access to read private ads.",
                    c.settings("collector", "ALLOW_NEGOTIATOR")), Fetch("collector")],
        sample=s.rejected("no match found", f"{SLOT1} has no claim id")),
    Reason("submitter_name_invalid", "daemon_fault", OWNER,
        alone=Alone(Severity.warning, headline="The negotiator ignores the jobs of {submitter}", blocks_jobs=False),
        when=said("submitter_name_invalid"),
        says="that is not a valid name for a submitter",
        steps=[Step("Take the white space out of accounting_group and accounting_group_user, and submit the jobs again.")],
        sample=s.cycles("WARNING: ignoring submitter ad with invalid name: alice smith@example.org")),
    Reason("submitter_opted_out", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline="The negotiator skips {submitter}", blocks_jobs=False),
        when=said("submitter_opted_out"),
        says="the submitter's ad has SkipMatchmaking set to true",
        steps=[Step("If that was not meant, see which schedd sends it, and remove it from the configuration there.",
                    c.Command("condor_status -submitters -af Name ScheddName SkipMatchmaking"))],
        sample=s.cycles(f"Skipping submitter {USER} for this negotiation cycle (SkipMatchmaking=true)")),
    Reason("prefetch_out_of_time", "slow_negotiation", ADMIN, alone=Alone(Severity.note, blocks_jobs=False),
        when=said("prefetch_out_of_time"),
        says="fetching the schedds' requests takes more than {seconds} s",
        more="The remaining submitters are then asked one by one.",
        steps=[Step("This shows how busy each schedd is. A value near 1 means that it is overloaded.",
                    c.Command("condor_status -schedd -af Name RecentDaemonCoreDutyCycle"),
                    c.settings("negotiator", "NEGOTIATOR_PREFETCH_REQUESTS_MAX_TIME"))],
        sample=s.cycles("Prefetch cycle hit deadline of 60; skipping remaining submitters.")),
    Reason("rank_undefined", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline="The negotiator cannot rank some slots", blocks_jobs=False),
        when=said("rank_undefined"),
        says="{setting} does not give a number for them",
        steps=[Step("Jobs still match, and those slots come last. Guard the expression against undefined attributes.",
                    c.settings("negotiator", "{setting}"))],
        sample=s.cycles("Failed to evaluate NEGOTIATOR_PRE_JOB_RANK expression to a float.")),
    Reason("match_notice_failed", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline="The negotiator drops matches", at_least=3, blocks_jobs=False),
        when=said("match_notice_failed"),
        says="it cannot tell {slot} that it was matched",
        steps=[Step("Check that the central manager can reach that machine. With this set to false, it need not:",
                    c.settings("negotiator", "NEGOTIATOR_INFORM_STARTD"))],
        sample=s.cycles(f"Could not send MATCH_INFO/claim id to {SLOT1}", times=3)),
]  # fmt: skip
