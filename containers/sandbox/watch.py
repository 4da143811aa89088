"""Holds a running attempt to its limits, from outside."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from sandbox import processes
from sandbox.folder import sizes_under
from sandbox.protocol import MB, Limits, Stop

# Libraries size their thread pools by the machine's cores, so threads do not count as processes.
MOST_THREADS = 1024
# However busy the machine, an attempt ends after this many times its wall limit.
MOST_WALL_STRETCH = 20
DEEP_LOOK_SECONDS = 0.25


class Watch:
    def __init__(self, limits: Limits, folder: str, inspecting: Callable[[], AbstractContextManager[None]]) -> None:
        self.limits = limits
        self.folder = folder
        self.inspecting = inspecting
        self.started = time.monotonic()
        self.next_deep_look = self.started + DEEP_LOOK_SECONDS
        self.cpu_seconds = 0.0
        self.queued_seconds = 0.0
        self.queued_by_thread: dict[str, float] = {}

    def exceeded(self, pids: list[int], reaped_cpu_seconds: float) -> Stop | None:
        limits = self.limits
        if len(pids) > limits["processes"]:
            return "processes"
        members = processes.describe(pids)
        if sum(member.threads for member in members) > limits["processes"] + MOST_THREADS:
            return "processes"
        self.cpu_seconds = reaped_cpu_seconds + sum(member.cpu_seconds for member in members)
        if self.cpu_seconds > limits["cpuSeconds"]:
            return "cpu"
        # The resident size is a cheap upper bound.
        if sum(member.resident for member in members) > limits["memoryMb"] * MB:
            with self.inspecting():
                if processes.own_memory(members) > limits["memoryMb"] * MB:
                    return "memory"
        now = time.monotonic()
        if now < self.next_deep_look:
            return None
        self.next_deep_look = now + DEEP_LOOK_SECONDS
        with self.inspecting():
            unlinked = processes.unlinked_space(members)
        if self.fills_disk(unlinked):
            return "disk"
        return "wall" if self._is_overdue(members, now - self.started) else None

    def fills_disk(self, used: float = 0) -> bool:
        for size in sizes_under(self.folder):
            used += size
            if used > self.limits["diskMb"] * MB:
                return True
        return False

    def _is_overdue(self, members: list[processes.Process], elapsed: float) -> bool:
        before, self.queued_by_thread = self.queued_by_thread, processes.queue_seconds(members)
        self.queued_seconds += max((now - before.get(t, 0) for t, now in self.queued_by_thread.items()), default=0)
        return max(elapsed - self.queued_seconds, elapsed / MOST_WALL_STRETCH) > self.limits["wallSeconds"]
