"""Runs something in a copy of this process, so that neither its output nor its effects reach the tests."""

import mmap
import os
import signal
import warnings
from collections.abc import Callable

TIMERS = {signal.ITIMER_PROF: (signal.SIGPROF, 2), signal.ITIMER_REAL: (signal.SIGALRM, 20)}


def ends_its_process(work: Callable[[], None]) -> bool:
    """False if `work` returned, raised or ran out of time."""
    with mmap.mmap(-1, 1) as returned:
        with warnings.catch_warnings(action="ignore"):  # About forking with threads running.
            pid = os.fork()
        if pid == 0:
            copy = os.getpid()
            try:
                _detach()
                work()
            finally:
                if os.getpid() == copy:
                    returned[0] = 1
                os._exit(0)
        ending = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        return not returned[0] and all(ending != -number for number, _ in TIMERS.values())


def _detach() -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    for timer, (number, seconds) in TIMERS.items():
        signal.signal(number, signal.SIG_DFL)
        signal.setitimer(timer, seconds)
