"""The server's side of one request, from the fork until its last process is gone."""

import contextlib
import os
import select
import signal
import socket
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from sandbox import child
from sandbox.broker import Broker
from sandbox.confinement import Confinement
from sandbox.folder import remove_tree
from sandbox.output import STREAMS, Output
from sandbox.protocol import MB, Request, Stop
from sandbox.warm import Warm
from sandbox.watch import Watch

Readers = dict[int, Callable[[], None]]


class Attempt:
    def __init__(self, request: Request, warm: Warm, confinement: Confinement | None, ledger: int) -> None:
        entry = warm.entry(request["entry"])
        self.folder = request["folder"]
        self.limits = request["limits"]
        self.confinement = confinement
        self.ledger = ledger
        self.outputs = [Output(f"{self.folder}.{name}", int(self.limits["outputMb"] * MB)) for name in STREAMS]
        self.status, child_status = socket.socketpair()
        self.readers: Readers = {output.pipe: partial(self._pump, output) for output in self.outputs}
        self.readers[self.status.fileno()] = self._read_status
        self.broker: Broker | None = None
        self.set_up: bytes | None = None
        self.wait_status: int | None = None
        self.stopped: Stop | None = None
        self.cpu_seconds = 0.0
        self.survivors = 0
        self.watch = Watch(self.limits, self.folder, self._inspecting)

        child_ends = [output.child_end for output in self.outputs]
        try:
            self.leader = os.fork()
            if self.leader == 0:
                os.setsid()
                os.write(ledger, b"%d\n" % os.getpid())
                child.run(request, entry, warm, confinement, child_ends, child_status)
        except OSError:
            self._close()
            raise
        finally:
            for descriptor in (*child_ends, child_status.detach()):
                os.close(descriptor)

    def _inspecting(self) -> contextlib.AbstractContextManager[None]:
        return self.confinement.identity.inspecting(self.leader) if self.confinement else contextlib.nullcontext()

    def _read_status(self) -> None:
        del self.readers[self.status.fileno()]
        self.set_up, listeners, _, _ = socket.recv_fds(self.status, 4096, 1)
        if listeners and self.confinement:
            self.broker = Broker(listeners[0], self.leader, self.folder, self.confinement)
            self.readers[self.broker.listener] = self.broker.answer_next

    def _pump(self, output: Output) -> None:
        output.pump()
        if output.overflowed:
            del self.readers[output.pipe]
            self.stop("output")

    def look(self, pids: list[int]) -> None:
        running = self.wait_status is None and not self.stopped
        if running and (limit := self.watch.exceeded(pids, self.cpu_seconds)):
            self.stop(limit)

    def stop(self, limit: Stop) -> None:
        self.stopped = self.stopped or limit
        self.kill()

    def kill(self) -> None:
        if self.wait_status is None:
            os.kill(self.leader, signal.SIGKILL)  # It may not have its group yet.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.leader, signal.SIGKILL)

    def reap(self) -> bool:
        """True once no process is left. Orphans become the server's children."""
        while True:
            try:
                pid, status, usage = os.wait4(-self.leader, os.WNOHANG)
            except ChildProcessError:
                if self.wait_status is not None:
                    return True
                pid, status, usage = os.wait4(self.leader, os.WNOHANG)
            if pid == 0:
                return False
            self.cpu_seconds += usage.ru_utime + usage.ru_stime
            if pid == self.leader:
                self.wait_status = status
                self.kill()
            elif self.wait_status is not None:
                self.survivors += 1

    def finish(self) -> dict[str, Any]:
        wall_seconds = time.monotonic() - self.watch.started
        os.write(self.ledger, b"%d\n" % self.leader)
        while serve_readers([self.readers], 0):
            pass
        self._close()
        code = os.waitstatus_to_exitcode(self.wait_status or 0)
        stopped = self.stopped or self._limit_at_exit(code)
        remove_tree(self.folder)
        if self.set_up != child.READY and (self.set_up or not stopped):
            why = self.set_up.decode(errors="replace") if self.set_up else f"it ended with status {code}"
            return {"error": f"could not set up the child: {why}"}
        return {"code": code, "stopped": stopped, "cpuSeconds": self.cpu_seconds, "wallSeconds": wall_seconds}

    def _limit_at_exit(self, code: int) -> Stop | None:
        """So that the verdict does not depend on when the server last looked."""
        if self.survivors >= self.limits["processes"]:
            return "processes"
        if self.cpu_seconds > self.limits["cpuSeconds"]:
            return "cpu"
        return "disk" if code == -signal.SIGXFSZ or self.watch.fills_disk() else None

    def _close(self) -> None:
        self.status.close()
        for output in self.outputs:
            output.close()
        if self.broker:
            os.close(self.broker.listener)


def serve_readers(tables: list[Readers], seconds: float | None) -> bool:
    """Waits for input, calls the readers that have some and drops those at their end. False if none stirred."""
    poll = select.poll()
    owners = {descriptor: table for table in tables for descriptor in table}
    for descriptor in owners:
        poll.register(descriptor, select.POLLIN)
    ready = poll.poll(None if seconds is None else max(seconds, 0) * 1000)
    for descriptor, events in ready:
        if events & select.POLLIN:
            owners[descriptor][descriptor]()
        elif events & select.POLLHUP:
            del owners[descriptor][descriptor]
    return bool(ready)
