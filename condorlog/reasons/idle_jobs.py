"""What `condor_q` alone shows of an idle job: which daemon it waits for, or that it keeps coming back."""

from condorlog.model import commands as c
from condorlog.model.clues import said
from condorlog.model.steps import OWNER, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Reason

_ASK_ABOUT_TRIES = [
    Step("The job's event log says how each try ended. Run condorlog on the file that this names:", c.job_attributes("UserLog")),
    Step("If it has none, ask an administrator for the ShadowLog of {schedd}, and the StarterLog of {machine}."),
]  # fmt: skip
_GRID = [
    Step("See where it is sent, and its status there:", c.job_attributes("GridResource", "GridJobStatus", "GridJobId")),
    Step("The GridmanagerLog on {schedd} says what became of it. Each user has one, and you may have to ask an "
         "administrator for yours. Run there as yourself, this names the file:", c.local_settings("GRIDMANAGER_LOG")),
]  # fmt: skip


def _idle(*attributes: str) -> s.Sample:
    return {"job.ad": "\n".join(["ClusterId = 1", "ProcId = 0", "JobStatus = 1", *attributes, ""])}


REASONS = [
    Reason("idle_in_queue", "unknown", OWNER,
        when=said("idle_in_queue"),
        says="this output cannot tell why",
        more="A job that was just submitted, or that waits its turn, looks the same as one that can never start.",
        steps=[Step("Ask which machines would take it. Save the answer, and run condorlog on that too:", c.ANALYZE),
               Step("If no machine would, add these two. With them, condorlog names what would fit:",
                    c.JOB_AD, c.SLOT_ADS)],
        sample=_idle()),
    Reason("free_slots_fit", "unknown", OWNER,
        when=said("slots_fit"),
        says="slots are willing to run it, so its requirements are not the cause",
        steps=[Step("If it was submitted in the last few minutes, wait for the next negotiation cycle. If it stays idle, "
                    "ask an administrator for the NegotiatorLog, and the SchedLog of {schedd}."), Fetch("negotiator"),
               Fetch("schedd")],
        sample=_idle("Requirements = true", "", 'Name = "slot1@ep1"', 'Machine = "ep1"', 'State = "Unclaimed"', "Requirements = true")),
    Reason("matched_and_idle_again", "unknown", OWNER,
        when=said("was_matched"),
        says="it has been matched, so its requirements are not the cause, but it did not start or came back",
        steps=[*_ASK_ABOUT_TRIES, Step("If it shows no try at all, the SchedLog says what became of the match."),
               Fetch("schedd")],
        sample=s.analysis("Last successful match: Sat Mar  7 10:00:00 2026\n\n1.000:  Run analysis summary ignoring user "
                          "priority.  Of 1 machines,\n      1 are able to run your job")),
    Reason("tries_end_early", "unknown", OWNER,
        when=said("tries_end_early"),
        says="it was sent to a machine {times}, but mostly failed before its program began",
        more="So it does match. The fault lies in file transfer, its container, or the machine's set-up.",
        steps=_ASK_ABOUT_TRIES,
        sample=_idle("NumShadowStarts = 12", "NumJobStarts = 0")),
    Reason("last_try_ended_early", "unknown", OWNER,
        when=said("last_try_ended_early"),
        says="its last try on {machine} ended before its program began",
        steps=[Step("It may be on hold now. If so, this says why:", c.SHOW_HOLD), Fetch("starter")],
        sample={"startd_history": "ClusterId = 1\nProcId = 0\nJobStatus = 4\nStarterExitStatus = 0\n***\n"}),
    Reason("tries_repeat", "unknown", OWNER,
        when=said("tries_repeat"),
        says="it was sent to a machine {times}, and came back to the queue each time",
        more="So it does match. It is evicted, or something fails on the machine.",
        steps=_ASK_ABOUT_TRIES,
        sample=_idle("NumShadowStarts = 12", "NumJobStarts = 12")),
    Reason("waits_for_gridmanager", "unknown", OWNER,
        when=said("not_matchmade", universe="grid"),
        says="matchmaking does not apply to the grid universe, and only the GridmanagerLog can tell why it waits",
        more="The gridmanager hands such a job to another batch system, where it may simply be queued. This pool's slots "
             "play no part.",
        steps=_GRID,
        sample=_idle("JobUniverse = 9")),
    Reason("grid_resource_unavailable", "unknown", OWNER,
        when=said("not_matchmade", universe="grid") & said("grid_resource_down"),
        says="the gridmanager cannot reach the grid resource that it is meant for",
        more="Matchmaking does not apply to the grid universe. The gridmanager keeps trying.",
        steps=[Step("Check its grid_resource for a typing error, and ask whether that service is up.",
                    c.job_attributes("GridResource")), _GRID[1]],
        sample=_idle("JobUniverse = 9", "GridResourceUnavailableTime = 1772877600")),
    Reason("waits_for_schedd", "unknown", OWNER,
        when=said("not_matchmade", universe=("local", "scheduler")),
        says="in the {universe} universe it waits for the schedd itself, and the negotiator plays no part",
        more="The schedd starts it when START_LOCAL_UNIVERSE or START_SCHEDULER_UNIVERSE allows, and the job's own "
             "requirements are true of the schedd.",
        steps=[Step("This says whether the schedd's policy lets it start:", c.ANALYZE),
               Step("If it does, ask an administrator what the SchedLog of {schedd} says of the job.")],
        sample=_idle("JobUniverse = 12")),
]  # fmt: skip
