"""Reads the prompt's wording from the text of two upstream source files, without running them.

JSON in on stdin, JSON out on stdout: see wording.ts. Code of any other shape is refused, since a guess would give a
prompt that only looks like upstream's.
"""

import ast
import json
import sys

Function = ast.FunctionDef | ast.AsyncFunctionDef


class ShapeError(Exception):
    def __init__(self, line: int, problem: str) -> None:
        self.line = line
        self.problem = problem


def find_function(source: str, name: str) -> Function:
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise ShapeError(getattr(error, "lineno", None) or 1, "this is not valid Python") from error
    found = [node for node in ast.walk(module) if isinstance(node, Function) and node.name == name]
    if len(found) != 1:
        raise ShapeError(found[-1].lineno if found else 1, f"expected one function named {name}")
    return found[0]


def expect_writes(function: Function, name: str, count: int) -> None:
    names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
    lines = [node.lineno for node in names if node.id == name and isinstance(node.ctx, ast.Store)]
    if len(lines) != count:
        raise ShapeError(max(lines, default=function.lineno), f"{name} is set {len(lines)} time(s), not {count}")


def value_of(name: str, block: list[ast.stmt]) -> ast.expr:
    for statement in block:
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == name:
            return statement.value
    raise ShapeError(block[0].lineno, f"expected an assignment to {name} in this block")


def find_if(function: Function, condition: str) -> ast.If:
    for statement in function.body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == condition:
            return statement
    raise ShapeError(function.lineno, f"expected `if {condition}` in {function.name}")


def texts_around(fields: list[str], strings: list[ast.expr], line: int) -> list[str]:
    """Joins string literals and f-strings, and cuts the result at `fields`, which must be all that they fill in."""
    texts, found = [""], []
    for string in strings:
        for part in string.values if isinstance(string, ast.JoinedStr) else [string]:
            match part:
                case ast.Constant(value=str(text)):
                    texts[-1] += text
                case ast.FormattedValue(conversion=-1, format_spec=None):
                    found.append(ast.unparse(part.value))
                    texts.append("")
                case _:
                    raise ShapeError(string.lineno, "expected a string with plain {fields}")
    if found != fields:
        raise ShapeError(line, f"expected text that fills in {' and then '.join(fields)}, and nothing else")
    return texts


def read_prompt(function: Function, branch: list[ast.stmt], fields: list[str]) -> list[str]:
    total = value_of("prompt", branch)
    match total:
        case ast.BinOp(left=ast.Name(id=header), op=ast.Add(), right=ast.Name(id=body)):
            for name in (header, body):
                expect_writes(function, name, 1)
            for field in fields:
                expect_writes(function, field, 0)
            return texts_around(fields, [value_of(name, function.body) for name in (header, body)], total.lineno)
    raise ShapeError(total.lineno, "expected prompt to be the sum of two variables")


def read_prompts(source: str) -> dict[str, list[str]]:
    function = find_function(source, "run_inference")
    choice = find_if(function, "wo_paper")
    expect_writes(function, "prompt", 2)
    if not choice.orelse:
        raise ShapeError(choice.lineno, "expected an else branch")
    keywords = (ast.unparse(node) for node in ast.walk(function) if isinstance(node, ast.keyword))
    if [keyword for keyword in keywords if "_message=" in keyword] != ["user_message=prompt"]:
        raise ShapeError(function.lineno, "expected user_message=prompt to be the only message sent")
    return {
        "withPaper": read_prompt(function, choice.orelse, ["paper_tex", "masked_code_str"]),
        "withoutPaper": read_prompt(function, choice.body, ["masked_code_str"]),
    }


def read_placeholder(source: str) -> dict[str, list[str]]:
    function = find_function(source, "build_replaced_code")
    expect_writes(function, "placeholder_lines", 1)
    lines = value_of("placeholder_lines", find_if(function, "placeholder_lines is None").body)
    if not isinstance(lines, ast.List):
        raise ShapeError(lines.lineno, "expected a list of lines")
    strings = [string for line in lines.elts for string in (ast.Constant("\n"), line)][1:]
    texts = texts_around(["snippet.name", "num_lines"], strings, lines.lineno)
    if "".join(texts).count("\n") >= len(lines.elts):
        raise ShapeError(lines.lineno, "expected lines without line breaks in them")
    return {"placeholder": texts}


def read_wording(sources: dict[str, str]) -> dict[str, object]:
    wording: dict[str, list[str]] = {}
    for source, read in (("prompts", read_prompts), ("placeholder", read_placeholder)):
        try:
            wording |= read(sources[source])
        except ShapeError as error:
            return {"source": source, "line": error.line, "problem": error.problem}
    return {"wording": wording}


if __name__ == "__main__":
    json.dump(read_wording(json.load(sys.stdin.buffer)), sys.stdout)
