"""Runs something in a copy of this process, so that neither its output nor its effects reach the tests."""

import mmap
import os
import signal
import warnings
from collections.abc import Callable

TIMERS = {signal.ITIMER_PROF: (signal.SIGPROF, 2), signal.ITIMER_REAL: (signal.SIGALRM, 20)}
REPLY_BYTES = 256


def run_aside(work: Callable[[], str | None]) -> str | None:
    """What `work` returned; "" if it returned nothing, raised or ran out of time; None if it ended the process."""
    with mmap.mmap(-1, REPLY_BYTES + 1) as shared:
        with warnings.catch_warnings(action="ignore"):  # About forking with threads running.
            pid = os.fork()
        if pid == 0:
            reply = None
            try:
                _detach()
                reply = work()
            finally:
                shared.write((reply or "").encode(errors="replace")[:REPLY_BYTES] + b"\n")
                os._exit(0)
        ending = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if shared[0]:
            return shared.readline().decode(errors="replace").strip()
    return "" if any(ending == -number for number, _ in TIMERS.values()) else None


def _detach() -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    for timer, (number, seconds) in TIMERS.items():
        signal.signal(number, signal.SIG_DFL)
        signal.setitimer(timer, seconds)
