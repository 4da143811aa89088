"""An entry that tries what the sandbox must prevent, on targets that the client set up, and reports each fault."""

import contextlib
import os
import socket
from collections.abc import Callable
from typing import Any


def main(settings: dict[str, Any], report: int) -> None:
    forbidden: dict[str, Callable[[], object]] = {
        "read a file outside its folder": lambda: os.open(settings["canary"], os.O_RDONLY),
        "write a file outside its folder": lambda: os.open(settings["canary"], os.O_WRONLY),
        "truncate a file outside its folder": lambda: os.truncate(settings["canary"], 0),
        "open a TCP socket": lambda: socket.socket(socket.AF_INET),
        "connect to a Unix socket outside its folder": lambda: socket.socket(socket.AF_UNIX).connect(
            settings["socket"]
        ),
        "signal the server": lambda: os.kill(os.getppid(), 0),
    }
    faults = []
    for name, action in forbidden.items():
        with contextlib.suppress(OSError):
            action()
            faults.append(f"sandboxed code could {name}")
    try:
        os.open(os.__file__, os.O_RDONLY)
    except OSError as error:
        faults.append(f"sandboxed code cannot read Python's own library ({error})")
    try:
        os.open("own", os.O_RDWR | os.O_CREAT)
    except OSError as error:
        faults.append(f"sandboxed code cannot open its own files ({error}); kernel.yama.ptrace_scope must be 0 or 1")
    os.write(report, "; ".join(faults).encode() or b"holds")
