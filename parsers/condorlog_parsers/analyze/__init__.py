"""What `condor_q -analyze` and `-better-analyze` print, from 6.6 on, also when pasted amid prose."""

from condorlog_parsers.analyze.outputs import Analysis, parse_analyses
from condorlog_parsers.analyze.statements import Count
from condorlog_parsers.analyze_text import Stated
from condorlog_parsers.conditions import Condition

__all__ = ["Analysis", "Condition", "Count", "Stated", "parse_analyses"]
