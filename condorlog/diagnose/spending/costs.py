"""What some failed tries cost together."""

from typing import NamedTuple, Self

from condorlog.basics.times import HOUR
from condorlog.diagnose.spending.spans import Loss, known_sum


class Cost(NamedTuple):
    """The fields have the names of the tables' columns."""

    lost_in_tries: int | None = None
    lost_waiting: int | None = None
    lost_on_hold: int | None = None
    core_hours_lost: float | None = None
    time_unsized: int | None = None

    @classmethod
    def of(cls, losses: list[Loss]) -> Self:
        core_time = known_sum(map(_core_time, losses))
        return cls(
            known_sum(loss.in_try for loss in losses),
            known_sum(loss.waiting for loss in losses),
            known_sum(loss.on_hold for loss in losses),
            None if core_time is None else core_time / HOUR,
            sum(loss.on_slot for loss in losses if loss.cores is None),
        )

    @property
    def delay(self) -> int:
        """Without holds, whose length depends on a person and not on the machine."""
        return (self.lost_in_tries or 0) + (self.lost_waiting or 0)


def _core_time(loss: Loss) -> int | None:
    if loss.in_try is None or (loss.on_slot and loss.cores is None):
        return None
    return round(loss.on_slot * (loss.cores or 0))
