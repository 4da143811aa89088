"""An entry that runs `main.py` of the working directory, with `settings` and `report` among its globals."""

import os
import sys
import types
from typing import Any


def main(settings: dict[str, Any], report: int) -> None:
    path = os.path.abspath("main.py")
    sys.path.insert(0, os.getcwd())
    sys.argv = [path]
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module).update(__file__=path, settings=settings, report=report)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    exec(code, vars(module))
