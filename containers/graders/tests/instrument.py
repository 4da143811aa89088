"""Compiles the answer file so that the answer's lines, and no others, run inside `with GATE:`."""

import ast
from collections.abc import Iterator
from itertools import groupby
from types import CodeType

GATE = "__proctor_gate__"
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SEE_OWN_SCOPE = ("eval", "locals", "vars")
SUSPENSIONS = (ast.Yield, ast.YieldFrom, ast.Await, ast.AsyncFor, ast.AsyncWith)


def compile_gated(source: bytes, path: str, lines: range) -> CodeType:
    tree = ast.parse(source, path)
    for owner, field in list(_blocks_with_answer(tree, lines)):
        block = getattr(owner, field)
        gated: list[ast.stmt] = []
        for is_answer, run in groupby(block, lambda statement: _is_answer(statement, lines)):
            statements = list(run)
            gated += _gate_with_functions(statements, lines) if is_answer else statements
        setattr(owner, field, gated)
    return compile(tree, path, "exec", dont_inherit=True)


def answer_statements(source: bytes, lines: range) -> list[ast.stmt]:
    blocks = (getattr(owner, field) for owner, field in _blocks_with_answer(ast.parse(source), lines))
    return [statement for block in blocks for statement in block if _is_answer(statement, lines)]


def _overlaps(node: ast.AST, lines: range) -> bool:
    first = getattr(node, "lineno", None)
    if first is None:
        return any(_overlaps(child, lines) for child in ast.iter_child_nodes(node))
    first = min([first, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])
    return bool(lines) and first < lines.stop and getattr(node, "end_lineno", first) >= lines.start


def _is_answer(statement: ast.AST, lines: range) -> bool:
    """Whether the answer wrote the statement, or a part of it other than the statements that it holds."""
    if not _overlaps(statement, lines):
        return False
    return getattr(statement, "lineno", None) in lines or any(
        _is_answer(child, lines) if isinstance(child, ast.ExceptHandler | ast.match_case) else _overlaps(child, lines)
        for child in ast.iter_child_nodes(statement)
        if not isinstance(child, ast.stmt)
    )


def _blocks(node: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    for field in ("body", "orelse", "finalbody"):
        if getattr(node, field, None):
            yield node, field
    for clause in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        yield clause, "body"


def _blocks_with_answer(node: ast.AST, lines: range) -> Iterator[tuple[ast.AST, str]]:
    for owner, field in _blocks(node):
        touched = [statement for statement in getattr(owner, field) if _overlaps(statement, lines)]
        if any(_is_answer(statement, lines) for statement in touched):
            yield owner, field
        for statement in touched:
            if not _is_answer(statement, lines):
                yield from _blocks_with_answer(statement, lines)


def _gate_with_functions(run: list[ast.stmt], lines: range) -> list[ast.stmt]:
    """Functions are called after the statement that defines them has ended, so each gets a gate of its own."""
    nodes = [node for statement in run for node in ast.walk(statement)]
    may_suspend = any(isinstance(node, SUSPENSIONS) for node in nodes)
    for node in reversed(nodes):
        if isinstance(node, FUNCTIONS) and _overlaps(node, lines):
            node.body = _gate(node.body, may_suspend)
        elif isinstance(node, ast.Lambda):
            _gate_lambda(node)
    return _gate(run, may_suspend)


def _gate(run: list[ast.stmt], may_suspend: bool) -> list[ast.stmt]:
    gated: list[ast.stmt] = []
    rest = list(run)
    while rest and _must_come_first(rest[0]):
        gated.append(rest.pop(0))
    # The tests run while a generator waits, so no gate may stand open around a `yield`.
    for suspends, group in groupby(rest, lambda statement: may_suspend and _suspends(statement)):
        statements = list(group)
        if not suspends:
            gated.append(_with_gate(statements))
            continue
        for statement in statements:
            for owner, field in _blocks(statement):
                setattr(owner, field, _gate(getattr(owner, field), may_suspend))
            gated += [_with_gate([ast.copy_location(ast.Pass(), statement)]), statement]
    return gated


def _with_gate(statements: list[ast.stmt]) -> ast.With:
    name = ast.copy_location(ast.Name(GATE, ast.Load()), statements[0])
    return ast.copy_location(ast.With([ast.withitem(name)], statements), statements[0])


def _gate_lambda(node: ast.Lambda) -> None:
    if any(isinstance(inner, (ast.NamedExpr, *SUSPENSIONS)) for inner in ast.walk(node.body)):
        return
    if any(isinstance(inner, ast.Name) and inner.id in SEE_OWN_SCOPE for inner in ast.walk(node.body)):
        return
    choice = ast.parse(f"0 if {GATE}.is_open() else {GATE}.call(lambda: 0)", mode="eval").body
    for part in list(ast.walk(choice)):
        ast.copy_location(part, node.body)
        if isinstance(part, ast.IfExp | ast.Lambda):
            part.body = node.body
    node.body = choice


def _must_come_first(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return statement.module == "__future__"
    value = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, str)


def _suspends(node: ast.AST) -> bool:
    if isinstance(node, (ast.Lambda, *FUNCTIONS)):
        return False
    return isinstance(node, SUSPENSIONS) or any(map(_suspends, ast.iter_child_nodes(node)))
