"""Where the time went. It is worked out from a finished diagnosis, and only when it is asked for."""

from condorlog.diagnose.spending.costs import Cost
from condorlog.diagnose.spending.ledger import Ledger
from condorlog.diagnose.spending.spans import SPANS, Alike, Spent
from condorlog.diagnose.spending.users import User, counted_jobs, users_in

__all__ = ["SPANS", "Alike", "Cost", "Ledger", "Spent", "User", "counted_jobs", "users_in"]
