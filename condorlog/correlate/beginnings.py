"""When each attempt began."""

from collections.abc import Sequence

from condorlog.correlate.accounts import Attempt


class Beginnings:
    def __init__(self, attempts: Sequence[Attempt]) -> None:
        self._openers = {attempt.claim: attempt for attempt in reversed(attempts)}
        self.claims = list(dict.fromkeys(filter(None, (attempt.claim for attempt in attempts))))
        """In order of their first attempt."""

    def of(self, attempt: Attempt) -> int:
        """Its first line. The match counts only for the first try on its claim."""
        opens_claim = attempt.claim is None or self._openers[attempt.claim] is attempt
        return min(
            account.event(0).time
            for daemon, account in attempt.accounts.items()
            if opens_claim or daemon != "negotiator"
        )
