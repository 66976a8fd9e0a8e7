"""Loads the logs at a path, and prints as JSON the seconds that each stage logged, and the seconds in all."""

import json
import logging
import sys
import time
from collections import defaultdict

from condorlog import load


class StageTimes(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.seconds: dict[str, float] = defaultdict(float)

    def emit(self, record: logging.LogRecord) -> None:
        match record.args:
            case (str(stage), float(seconds)):
                self.seconds[stage] += seconds


if __name__ == "__main__":
    stages, logger = StageTimes(), logging.getLogger("condorlog")
    logger.addHandler(stages)
    logger.setLevel(logging.DEBUG)
    start = time.perf_counter()
    logs = load(sys.argv[1])  # kept, so that freeing it is not timed
    print(json.dumps({"stages": stages.seconds, "total": time.perf_counter() - start}))
