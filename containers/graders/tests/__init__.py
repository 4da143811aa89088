"""The `tests` grader: runs a unittest file against an answer, and reports results and forgery."""

import builtins
import os
from typing import Any

from .audit import Audit
from .authors import Authors
from .gate import Gate
from .instrument import GATE
from .modules import TaskModules
from .private_files import PrivateFiles
from .report import Report
from .results import Results
from .script import run_script


def main(settings: dict[str, Any], report_fd: int) -> None:
    report = Report(report_fd, settings["keyFile"])
    private = set(map(os.path.abspath, settings["privateFiles"]))
    shared = set(map(os.path.abspath, settings["sharedModules"]))
    authors = Authors(os.path.abspath(settings["answerFile"]), range(*settings["answerLines"]), private, shared)
    files = PrivateFiles(private)
    gate = Gate(authors, report, files.hide)
    modules = TaskModules(authors, files, gate, report)
    results = Results(authors, lambda result, test: gate.next_test())

    vars(builtins)[GATE] = gate
    modules.install()
    results.install()
    Audit(authors, files, report).install()

    exit_code = run_script(settings["testFile"], modules, results)
    report.end(results.summary())
    raise SystemExit(exit_code)
