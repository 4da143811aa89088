"""System calls that the standard library lacks."""

import ctypes
import os
import sys

IS_LINUX = sys.platform == "linux"

PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_SECUREBITS = 28
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
PR_CAP_AMBIENT = 47

libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    # Variadic functions read whole registers, and ctypes would pass a plain int as 32 bits.
    result: int = getattr(libc, function)(*[ctypes.c_long(a) if isinstance(a, int) else a for a in arguments])
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{function}({arguments[0]!r}): {os.strerror(code)}")
    return result


def prctl(option: int, first: int, second: int = 0) -> None:
    call("prctl", option, first, second, 0, 0)


def adopt_orphans() -> None:
    prctl(PR_SET_CHILD_SUBREAPER, 1)


def read_proc(path: str) -> bytes:
    """A small file under /proc, in a third of the system calls that `open` makes."""
    descriptor = os.open(f"/proc/{path}", os.O_RDONLY)
    try:
        return os.read(descriptor, 8192)
    finally:
        os.close(descriptor)


def read_proc_fields(path: str) -> dict[bytes, bytes]:
    """The first word of each `Name: value` line."""
    lines = (line.split() for line in read_proc(path).split(b"\n"))
    return {words[0].rstrip(b":"): words[1] for words in lines if len(words) > 1}
