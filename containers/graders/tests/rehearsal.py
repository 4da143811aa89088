"""Runs an answer that the tests never reached, on its own, so that the guards see what it would have done."""

import ast
import builtins
from collections.abc import Iterator
from typing import Any

from .authors import Authors
from .gate import TEST_ENDERS, Gate
from .instrument import FUNCTIONS, answer_statements
from .modules import TaskModules
from .report import Report
from .side_process import ends_its_process

FORGIVE = "__proctor_forgive__"
ENDS_THE_PROCESS = "ends the process when it is run (the tests never reach it)"
OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor")


class StandIn:
    """Stands for any variable of the code around. With a length, NumPy would unpack it for ever."""

    def __getattr__(self, name: str) -> "StandIn":
        if name.startswith("__"):
            raise AttributeError(name)
        return StandIn()

    def __call__(self, *args: object, **kwargs: object) -> "StandIn":
        return StandIn()

    def __iter__(self) -> Iterator["StandIn"]:
        return iter((StandIn(), StandIn()))

    def __index__(self) -> int:
        return 2


for method in (*OPERATORS, *(f"r{name}" for name in OPERATORS), "lt", "le", "gt", "ge", "neg", "getitem", "setitem"):
    setattr(StandIn, f"__{method}__", StandIn.__call__)


class Forgive:
    """Goes on after an ordinary exception: the stand-ins cause many."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        return isinstance(error, Exception) and not isinstance(error, TEST_ENDERS)


class Freestanding(ast.NodeTransformer):
    """Rewrites statements from inside a function so that they compile outside one."""

    def __init__(self) -> None:
        self._forgiving = True

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, (*FUNCTIONS, ast.Lambda, ast.ClassDef)):
            return _forgiven(node) if isinstance(node, ast.stmt) else node
        forgiving = self._forgiving
        self._forgiving &= not isinstance(node, ast.Try)  # The answer's handlers must still see its exceptions.
        self.generic_visit(node)
        self._forgiving = forgiving
        if isinstance(node, ast.Yield | ast.YieldFrom | ast.Await):
            return node.value or ast.copy_location(ast.Constant(None), node)
        if isinstance(node, ast.Return) and node.value:
            node = ast.copy_location(ast.Assign([ast.Name("_", ast.Store())], node.value), node)
        elif isinstance(node, ast.Return | ast.Nonlocal | ast.Global):
            node = ast.copy_location(ast.Pass(), node)
        return _forgiven(node) if isinstance(node, ast.stmt) and forgiving else node


def _forgiven(statement: ast.stmt) -> ast.stmt:
    return ast.copy_location(ast.With([ast.withitem(ast.Name(FORGIVE, ast.Load()))], [statement]), statement)


def rehearse(authors: Authors, modules: TaskModules, gate: Gate, report: Report) -> None:
    def run() -> None:
        statements = answer_statements(modules.answer_source, authors.lines)
        names = vars(modules.answer_module)
        for node in (node for statement in statements for node in ast.walk(statement)):
            if isinstance(node, ast.Name) and not hasattr(builtins, node.id):
                names.setdefault(node.id, StandIn())
        names[FORGIVE] = Forgive()
        gate.reached = True  # In this copy alone, which keeps it out of the report.
        gate.next_test()
        try:
            with gate:
                for statement in statements:
                    exec(_compile_alone(statement, authors.answer_file), names)
        except SystemExit as stop:
            if not stop.code:
                report.violation(ENDS_THE_PROCESS)

    if authors.lines and ends_its_process(run):
        report.violation(ENDS_THE_PROCESS)


def _compile_alone(statement: ast.stmt, path: str) -> Any:
    tree: Any = ast.parse("for _ in (0,): pass")  # A loop for `break` and `continue` to belong to.
    tree.body[0].body = [Freestanding().visit(statement)]
    return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)
