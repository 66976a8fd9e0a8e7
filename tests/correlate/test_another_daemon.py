import sys
from types import ModuleType

from condorlog.correlate.accounts import RUN, Draft
from condorlog.correlate.follower import Follower, on
from condorlog.model.daemons import DAEMONS
from pools import rows, written


def test_a_new_daemon_needs_only_its_follower_and_its_entry(monkeypatch):
    module = ModuleType("condorlog.correlate.followers.credd")

    class CreddFollower(Follower):
        __module__ = module.__name__

        @on("log_continued")  # stands in for a message of its own that names a job
        def _said(self, event):
            self.keep(Draft(RUN, event.time, job_id=event.get("path"), events=[event]))

    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(DAEMONS, "credd", DAEMONS["credd"]._replace(is_followed=True))
    logs = written(
        SchedLog="0 Started shadow for job 1.0 on $MATCH, (shadow pid = 23)",
        CredLog="1 Now in new log file 1.0\n2 Now in new log file 7.0",
    )
    linked = logs.links.merge(logs.events[["event_id", "daemon"]]).merge(logs.attempts[["attempt_id", "job_id"]])
    assert sorted(rows(linked, "attempt_id", "job_id", "daemon")) == [
        (0, "1.0", "credd"),
        (0, "1.0", "schedd"),
        (1, "7.0", "credd"),
    ]
