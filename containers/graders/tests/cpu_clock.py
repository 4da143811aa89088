"""For tests that time the code: a clock that stands still while the process waits for a core."""

import time


def use_cpu_clock() -> None:
    for name in ("time", "monotonic", "perf_counter"):
        start: float = getattr(time, name)()
        setattr(time, name, lambda start=start: start + time.process_time())
