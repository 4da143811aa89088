"""Tells the keeper which process groups it must kill if the server dies."""

import contextlib
import os


def add(ledger: int, group: int) -> None:
    _write(ledger, group)


def strike(ledger: int, group: int) -> None:
    _write(ledger, -group)


def _write(ledger: int, number: int) -> None:
    with contextlib.suppress(BrokenPipeError):  # The keeper was killed.
        os.write(ledger, b"%d\n" % number)


def read_to_end(ledger: int) -> set[int]:
    """Returns, once the server has ended, the groups that it left."""
    groups: set[int] = set()
    with open(ledger, "rb") as lines:
        for number in map(int, lines):
            groups = groups | {number} if number > 0 else groups - {-number}
    return groups
