"""Where each accounting group stands against its quota, within one negotiation cycle."""

from collections import Counter, defaultdict

from condorlog.correlate.accounts import Draft
from condorlog.events import KeyedEvent

_NO_GROUP = "<none>"


class Groups:
    """One cycle's groups. A group at its quota gets a plain "no match found", so other lines must show the quota."""

    def __init__(self) -> None:
        self.current: str | None = None
        self.rows: dict[str | None, KeyedEvent] = {}
        self.parents: dict[str | None, KeyedEvent] = {}
        """By subgroup, the line that says how much its parent's quota leaves it."""
        self.halted: dict[str | None, Draft] = {}
        self._n_matched: Counter[str | None] = Counter()
        self._rejections: defaultdict[str | None, list[Draft]] = defaultdict(list)

    @property
    def in_use(self) -> bool:
        return self.current is not None

    def matched(self) -> None:
        self._n_matched[self.current] += 1

    def rejected(self, account: Draft) -> None:
        self._rejections[self.current].append(account)
        if self._is_capped(self.current):
            account.events.append(self.rows[self.current])
        elif parent := self.parents.get(self.current):
            used = float(row.get("used") or 0) if (row := self.rows.get(self.current)) else 0
            if used + self._n_matched[self.current] >= float(parent.get("quota") or 0):
                account.events.append(parent)

    def _is_capped(self, group: str | None) -> bool:
        row = self.rows.get(group)
        if row is None or group == _NO_GROUP:
            return False
        quota, used, requested = (float(row.get(name) or 0) for name in ("quota", "used", "requested"))
        return used + self._n_matched[group] >= quota and requested > quota and row.get("accepts_surplus") == "N"

    def close(self) -> list[Draft]:
        """Gives an account for each group that was turned away whole, without a job being named."""
        unnamed = []
        for group, account in self.halted.items():
            if group == _NO_GROUP or (group in self.rows and not self._is_capped(group)):
                continue
            for rejection in self._rejections[group]:
                rejection.events += account.events
            if not self._rejections[group]:
                account.events += filter(None, [self.rows.get(group)])
                unnamed.append(account)
        return unnamed
