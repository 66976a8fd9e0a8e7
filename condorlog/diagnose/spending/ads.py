"""What a job's ad adds. Its times are UTC and the logs' are not, so only lengths are taken from it."""

from condorlog.basics.times import SECOND
from condorlog.diagnose.printouts import is_of_one_run, state_in
from condorlog.diagnose.results import Job
from condorlog.diagnose.spending.sizes import size_of_job
from condorlog.diagnose.spending.spans import (
    FAILED_TRIES,
    HELD,
    OF_A_RUN,
    RUNNING,
    SPANS,
    STARTING,
    TRANSFER_IN,
    TRANSFER_OUT,
    WAITING,
    Loss,
    Moments,
    Spent,
    divided,
)
from condorlog.model.codes import STATE_OF_JOB_STATUS
from condorlog_parsers.ads.ad import Ad, number_of, text_of

_ON_THE_SUBMIT_HOST = (7, 12)  # the scheduler and local universes


def with_ad(spent: Spent, job: Job, ad: Ad) -> Spent:
    """An ad that is older than the logs, or than the job's last run, adds nothing."""
    n_runs = number_of(ad, "NumShadowStarts") or 0
    if spent.has_submission or is_of_one_run(ad) or state_in(ad) != job.state or not _moment(ad, "QDate"):
        return spent
    if "RemoteWallClockTime" not in ad:  # someone chose some attributes
        if not job.attempt_ids and job.queue_wait is not None:
            spent.add(WAITING, job.queue_wait)
            spent.inexact.add(WAITING)
        return spent
    if n_runs < spent.n_whole_runs:
        return spent
    stated = _stated(ad)
    if spent.n_whole_runs == n_runs > 0 and FAILED_TRIES not in spent.inexact:
        _take_transfers(spent, stated)
    else:
        _take_runs(spent, stated, size_of_job(job, ()), is_local=_is_local(ad))
    _take_queue(spent, stated, ad)
    spent.has_submission = spent.is_watched = True
    return spent


def _moment(ad: Ad, name: str, after: int = 0) -> int | None:
    """The times of a run stay in the ad until a later run replaces them."""
    seconds = number_of(ad, name) or 0
    return seconds * SECOND if 0 < seconds < 2**32 and seconds * SECOND >= after else None


def _is_local(ad: Ad) -> bool:
    return number_of(ad, "JobUniverse") in _ON_THE_SUBMIT_HOST


def _stated(ad: Ad) -> Spent:
    """From the ad alone. Its `waiting` has the holds that have ended."""
    spent, state, queued = Spent(is_watched=True), state_in(ad), _moment(ad, "QDate") or 0
    entered = _moment(ad, "EnteredCurrentStatus", queued) or queued
    has_left = state in ("finished", "removed")
    end = (_moment(ad, "CompletionDate", queued) or entered) if has_left else _moment(ad, "ServerTime", entered)
    in_runs = min(max(0, number_of(ad, "RemoteWallClockTime") or 0), 2**32) * SECOND
    was_running = STATE_OF_JOB_STATUS.get(text_of(ad, "LastJobStatus") or "") == "running"
    began, last_queued = _moment(ad, "JobCurrentStartDate", queued), end or entered
    if state in ("finished", "running") or (state == "removed" and was_running):
        if began and end and began <= end:
            _divide(spent, ad, began, end)
        if not (has_left and spent.totals):
            spent.inexact |= {RUNNING, TRANSFER_OUT} if spent.totals else set(OF_A_RUN)
        if began is None:
            spent.inexact |= set(SPANS)
            return spent
        last_queued = began
        if has_left:  # the attribute counts a run once it has ended
            in_runs = max(0, in_runs - (end or began) + began) * (number_of(ad, "NumShadowStarts") != 1)
    elif state == "held":
        last_queued = entered
        spent.add(HELD, end and end - entered)
    spent.add(FAILED_TRIES, in_runs)
    spent.add(WAITING, max(0, last_queued - queued - in_runs))
    spent.inexact |= {span for span in (WAITING, HELD) if span == state}
    return spent


def _divide(spent: Spent, ad: Ad, began: int, end: int) -> None:
    def step(*names: str) -> int | None:
        return next(filter(None, (_moment(ad, name, began) for name in names)), None)

    moments = Moments(
        began,
        began,
        step("TransferInQueued", "TransferInStarted"),
        step("TransferInFinished"),
        step("JobCurrentStartExecutingDate"),
        step("TransferOutQueued", "JobCurrentStartTransferOutputDate"),
        end,
    )
    has_launched = bool(moments.launched or moments.input_ended or not moments.input_began)
    for span, length in divided(moments, has_launched):
        spent.add(span, length)
    if not _is_local(ad):
        shown = {STARTING: moments.launched, TRANSFER_IN: moments.input_ended, TRANSFER_OUT: moments.output_began}
        spent.inexact |= {span for span, moment in shown.items() if moment is None}


def _take_transfers(spent: Spent, stated: Spent) -> None:
    """The logs show every run. A transfer that they do not show is within another span."""
    for span in (TRANSFER_IN, TRANSFER_OUT):
        if span not in spent.totals and span not in stated.inexact:
            length = stated.totals.get(span, 0)
            within = STARTING if span == TRANSFER_IN and RUNNING not in spent.inexact else RUNNING
            spent.add(span, moved := min(length, spent.totals.get(within, 0)))
            spent.add(within, -moved)
            spent.inexact.discard(span)
    if spent.inexact.isdisjoint((TRANSFER_IN, TRANSFER_OUT)):
        spent.inexact -= set(OF_A_RUN) - stated.inexact


def _take_runs(spent: Spent, stated: Spent, cores: float | None, is_local: bool) -> None:
    """The logs lack some runs."""
    for span in OF_A_RUN:
        spent.totals[span] = stated.totals.get(span, 0 if stated.totals.get(RUNNING) else spent.totals.get(span, 0))
    unlogged = stated.totals.get(FAILED_TRIES, 0) - spent.totals.get(FAILED_TRIES, 0)
    if unlogged > 0:
        spent.losses[None] = Loss(unlogged, unlogged, 0 if is_local else cores, None, None)
    spent.add(FAILED_TRIES, max(0, unlogged))
    spent.inexact = (spent.inexact & {WAITING, HELD}) | (stated.inexact - {WAITING, HELD})
    spent.cores = None if is_local else spent.cores or cores


def _take_queue(spent: Spent, stated: Spent, ad: Ad) -> None:
    """An ad does not say when a hold ended, so after one it does not show the wait either."""
    is_held = state_in(ad) == "held"
    has_old_hold = (number_of(ad, "NumHolds") or 0) > is_held or any(
        text_of(ad, name) for name in ("LastHoldReason", "LastHoldReasonCode", *["HoldReason"] * (not is_held))
    )
    logged_hold = spent.totals.get(HELD, 0)
    spent.totals[HELD] = max(logged_hold, stated.totals.get(HELD, 0))
    if has_old_hold:
        spent.inexact |= {WAITING, HELD}
        if is_held or not logged_hold:
            return
    else:
        spent.inexact = (spent.inexact - {WAITING, HELD}) | (stated.inexact & {WAITING, HELD})
    # The ad counts matches and claims as part of the wait.
    ours, theirs = (sum(one.totals.get(span, 0) for span in (STARTING, FAILED_TRIES)) for one in (spent, stated))
    counted = max(0, ours - theirs) + logged_hold * has_old_hold
    spent.totals[WAITING] = max(spent.totals.get(WAITING, 0), stated.totals.get(WAITING, 0) - counted)
