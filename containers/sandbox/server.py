"""The warm server: reads requests as JSON lines, forks a child for each, and supervises them all in one loop."""

import contextlib
import json
import os
import signal
import time
from typing import Any

from sandbox.attempt import Attempt, Readers, serve_readers
from sandbox.confinement import Confinement
from sandbox.folder import remove_tree
from sandbox.processes import pids_by_group
from sandbox.protocol import Options, Refusal
from sandbox.warm import Warm

LOOK_SECONDS = 0.1
RETRY_SECONDS = 0.002


def serve(options: Options, ledger: int) -> None:
    # Children and preloaded libraries get nothing from stdin and cannot print into the replies.
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with contextlib.suppress(BrokenPipeError):  # The client has gone.
        try:
            server = Server(options, requests, replies, ledger)
        except Refusal as refusal:
            _send(replies, {"error": str(refusal)})
            return
        try:
            server.run()
        finally:
            server.end()


class Server:
    def __init__(self, options: Options, requests: int, replies: int, ledger: int) -> None:
        self.root, self.requests, self.replies, self.ledger = options["root"], requests, replies, ledger
        folder = f"{self.root}/server"
        os.chdir(folder)
        self.warm = Warm(folder, options["preload"])
        self.confinement = Confinement(options, folder) if options["confine"] else None
        self.attempts: list[Attempt] = []
        self.unread = bytearray()

        woken, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self.woken = woken
        self.readers: Readers = {requests: self._read_requests, woken: self._reap}

    def run(self) -> None:
        held = self.confinement
        _send(self.replies, {"landlockAbi": held.abi, "ownUid": held.identity.own_uid} if held else {})
        next_look = 0.0
        while self.requests in self.readers:
            waiting = [attempt.broker for attempt in self.attempts if attempt.broker and attempt.broker.waiting]
            pause = RETRY_SECONDS if waiting else next_look - time.monotonic()
            for broker in waiting:
                broker.retry_waiting()
            serve_readers([*(a.readers for a in self.attempts), self.readers], pause if self.attempts else None)
            if self.attempts and time.monotonic() >= next_look:
                groups = pids_by_group()
                for attempt in self.attempts:
                    attempt.look(groups.get(attempt.leader, []))
                next_look = time.monotonic() + LOOK_SECONDS

    def end(self) -> None:
        """The keeper does this too; either of us may have been killed."""
        for attempt in self.attempts:
            attempt.kill()
        for attempt in self.attempts:
            while not attempt.reap():
                time.sleep(RETRY_SECONDS)
            os.write(self.ledger, b"%d\n" % attempt.leader)
        remove_tree(self.root)

    def _read_requests(self) -> None:
        if not (data := os.read(self.requests, 1 << 16)):
            del self.readers[self.requests]
        self.unread += data
        if b"\n" in data:
            *lines, self.unread = self.unread.split(b"\n")
            for line in lines:
                self._start(json.loads(line))

    def _start(self, request: Any) -> None:
        if "bareForks" in request:
            _send(self.replies, {"folder": request["folder"], "cpuSeconds": _bare_fork_seconds(request["bareForks"])})
            return
        try:
            self.attempts.append(Attempt(request, self.warm, self.confinement, self.ledger))
        except (Refusal, OSError) as error:
            remove_tree(request["folder"])
            _send(self.replies, {"folder": request["folder"], "error": str(error)})

    def _reap(self) -> None:
        os.read(self.woken, 4096)
        for attempt in [attempt for attempt in self.attempts if attempt.reap()]:
            self.attempts.remove(attempt)
            _send(self.replies, {"folder": attempt.folder, **attempt.finish()})


def _bare_fork_seconds(count: int) -> float:
    """The mean CPU time of a fork, an exit and a wait: the floor that the benchmark compares with."""
    seconds = -time.process_time()
    for _ in range(count):
        if (pid := os.fork()) == 0:
            os._exit(0)
        usage = os.wait4(pid, 0)[2]
        seconds += usage.ru_utime + usage.ru_stime
    return (seconds + time.process_time()) / count


def _send(replies: int, message: dict[str, Any]) -> None:
    with open(replies, "w", closefd=False) as stream:
        stream.write(json.dumps(message) + "\n")
