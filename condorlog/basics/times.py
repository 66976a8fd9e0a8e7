"""Inside the product a time is a count of microseconds since 1970, with no zone."""

from datetime import datetime, timedelta

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1)


def to_datetime(time: int) -> datetime:
    return _EPOCH + timedelta(microseconds=time)


def from_datetime(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1)


UNDATED = from_datetime(datetime(2200, 1, 1))
"""The time of every message whose stamp was cut off. It is never shown, and no stamp is read as so late."""
