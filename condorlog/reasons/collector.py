"""The collector runs, and drops ads or queries."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Alone, Reason
from condorlog_parsers.samples import OLD_EP

_WHO = "The collector[ on {its_host}]"
_DROPS_ADS = Alone(Severity.warning, headline=f"{_WHO} drops ads, so their daemons are not in the pool")


def _repeats(line: str) -> s.Sample:
    return s.log("CollectorLog", *s.every_minute(line))


REASONS = [
    Reason("collector_requirements_undefined", "daemon_fault", ADMIN, alone=_DROPS_ADS,
        when=said("ad_test_undefined"),
        says="COLLECTOR_REQUIREMENTS is neither true nor false for them",
        steps=[Step("It probably uses an attribute that some ads lack. Compare with =?= there, and run condor_reconfig.",
                    c.settings("collector", "COLLECTOR_REQUIREMENTS"))],
        sample=_repeats("WARNING: COLLECTOR_REQUIREMENTS did not evaluate to a boolean result.")),
    Reason("ad_addresses_differ", "daemon_fault", ADMIN, alone=_DROPS_ADS._replace(blocks_jobs=False),
        when=said("ad_addresses_differ"),
        says="the ad from {peer} names two different addresses",
        steps=[Step("On that host, check these, and that no setting adds an address to the ad:",
                    c.local_settings("NETWORK_INTERFACE", "TCP_FORWARDING_HOST"))],
        sample=_repeats(f"COLLECTOR_REQUIREMENTS VIOLATION: ClassAd from {OLD_EP} advertises inconsistent IP addresses: MyAddress={OLD_EP}, StartdIpAddr=<192.0.2.13:9618>")),
    Reason("ad_without_address", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline=f"{_WHO} has slots that no job can use", at_least=3, blocks_jobs=False),
        when=said("ad_without_address"),
        says="their startd advertises no address, as when its shared port daemon does not run",
        steps=[Step("Find the machine, and read its MasterLog:",
                    c.Command("condor_status -constraint MyAddress=?=undefined -af Name"))],
        sample=_repeats("StartAd Error: Neither 'MyAddress' nor 'StartdIpAddr' found in ad")),
    Reason("private_ads_denied", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, headline=f"{_WHO} does not give out the slots' claim IDs"),
        when=said("private_ads_denied"),
        says="the caller lacks NEGOTIATOR access",
        more="If that caller is the negotiator, it can match no job.",
        steps=[Step("Allow the negotiator's identity, and no other: a claim ID gives the use of a slot. If it uses a "
                    "token, its scope must have NEGOTIATOR too.", c.settings("collector", "ALLOW_NEGOTIATOR", "DENY_NEGOTIATOR"))],
        sample=_repeats("QUERY_STARTD_PVT_ADS not authorized.")),
    Reason("collector_overloaded", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, headline=f"{_WHO} drops queries", at_least=3, blocks_jobs=False),
        when=said("query_dropped", "query_cut_off"),
        says="it gets more, or larger ones, than it can answer in time",
        steps=[Step("Look in the `Query info` lines of its log for a caller that asks often or for everything. If the "
                    "host has cores and memory to spare, raise these:",
                    c.settings("collector", "COLLECTOR_QUERY_WORKERS", "COLLECTOR_QUERY_WORKERS_PENDING", "COLLECTOR_QUERY_MAX_WORKTIME"))],
        sample=_repeats("QueryWorker: dropping stale query request because client gone ( max 4 active 4 pending 50 )")),
    Reason("collector_avoided", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline="The {daemon}[ on {its_host}] avoids one of its collectors", at_least=3, blocks_jobs=False),
        when=said("collector_avoided"),
        says="{collector} did not answer in time",
        steps=[Step("Repair that collector, or take it out of this list on {daemon_host}:", c.local_settings("COLLECTOR_HOST"))],
        sample=s.schedd(*s.every_minute("Skipping update to collector <192.0.2.13:9618> which has timed out in the past"))),
]  # fmt: skip
