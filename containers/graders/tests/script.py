"""Runs the test file as `python FILE` would."""

import builtins
import os
import sys
import traceback
import unittest
from contextlib import suppress

from .authors import GRADER
from .modules import TaskModules
from .results import Results


def run_script(file: str, modules: TaskModules, results: Results) -> int:
    """Returns the exit code."""
    path = os.path.abspath(file)
    sys.argv = [file]
    sys.path.insert(0, os.path.dirname(path))
    main = sys.modules["__main__"] = modules.veiled("__main__", path)
    vars(main).update(__file__=path, __builtins__=builtins, __cached__=None)
    try:
        exec(modules.compile_private(path), vars(main))
        if not results.started:
            unittest.main()
    except SystemExit as stop:
        return _exit_code(stop, results)
    except BaseException as error:
        results.fail(None, error)
        _print_uncaught(error)
        return 1
    return 0


def _exit_code(stop: SystemExit, results: Results) -> int:
    if not stop.code and (stop.code is None or isinstance(stop.code, int)):
        return 0
    results.fail(None, stop)
    if isinstance(stop.code, int):
        return stop.code & 0xFF
    print(stop.code, file=sys.stderr)
    return 1


def _print_uncaught(error: BaseException) -> None:
    with suppress(Exception):
        shown = traceback.TracebackException.from_exception(error)
        shown.stack[:] = [frame for frame in shown.stack if not frame.filename.startswith((GRADER, "<frozen import"))]
        print("".join(shown.format()), end="", file=sys.stderr)
