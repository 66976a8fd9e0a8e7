"""What keeps the report under 10 MB and quick to open, however large the pool."""

MOST_BYTES = 9_500_000
MOST_TIMELINE_BYTES = 6_000_000
MOST_ATTEMPTS = 200_000
MOST_CYCLES = 20_000
MOST_MARKS = 5_000
MOST_REASONS = 2_000
"""Different wordings of them. Beyond that, an attempt without log lines has only its reason's name."""
MOST_FINDINGS = 300
MOST_STUCK_JOBS = 200
MACHINES_AT_FIRST = 30
MOST_DAGS = 50
MOST_NODES = 50
MOST_HOSTS = 500
MOST_FILES = 1_000
MOST_STEPS = 60
MOST_CHARACTERS = 2_000
"""Of one message or sentence."""
