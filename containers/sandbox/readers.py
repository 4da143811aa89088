"""The server's one wait."""

import select
from collections.abc import Callable

Readers = dict[int, Callable[[], None]]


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
