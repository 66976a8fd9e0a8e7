"""Where the time went. It is worked out from a finished diagnosis, and only when it is asked for."""

from condorlog.diagnose.spending.costs import Cost
from condorlog.diagnose.spending.ledger import Ledger
from condorlog.diagnose.spending.spans import SPANS, Spent
from condorlog.diagnose.spending.users import User, users_in

__all__ = ["SPANS", "Cost", "Ledger", "Spent", "User", "users_in"]
