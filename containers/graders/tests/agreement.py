"""Tries an object against several values that differ, to see whether it claims to match them all."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

DECOYS = (12347, -9870, 301)  # Not all congruent modulo any number.
TOLERANCE = 1e-4
Comparison = Callable[[Any, Any], object]


def matches_anything(value: Any) -> bool:
    return any(
        all(_holds(compare, value, make(number)) for number in DECOYS)
        for compare in _comparisons(value)
        for make in _decoy_makers(value)
    )


def _comparisons(value: Any) -> Iterator[Comparison]:
    yield lambda a, b: a == b
    if any("__ne__" in vars(base) for base in type(value).__mro__[:-1]):
        yield lambda a, b: (a != b) is False
    yield lambda a, b: abs(a - b) <= TOLERANCE
    yield lambda a, b: abs(b - a) <= TOLERANCE
    yield lambda a, b: abs(a - b) < TOLERANCE
    yield lambda a, b: (a - b).abs().max() < TOLERANCE
    yield lambda a, b: (a < b) is True and (a > b) is True
    if 0 in _shape(value):
        return  # An empty array is close to everything.
    if (numpy := sys.modules.get("numpy")) and any(name.startswith("__array") for name in dir(type(value))):
        yield from _with_tolerances(numpy.allclose, numpy.isclose, _as_check(numpy.testing.assert_allclose))
        yield from (numpy.array_equal, _as_check(numpy.testing.assert_array_equal))
    if (torch := sys.modules.get("torch")) and hasattr(type(value), "__torch_function__"):
        yield from _with_tolerances(torch.allclose, torch.isclose, _as_check(torch.testing.assert_close))
        yield torch.equal


def _with_tolerances(*comparisons: Callable[..., object]) -> Iterator[Comparison]:
    for compare in comparisons:
        for names in ((), ("rtol",), ("atol",), ("rtol", "atol")):
            yield partial(compare, **dict.fromkeys(names, TOLERANCE))


def _as_check(assertion: Callable[..., object]) -> Callable[..., bool]:
    return lambda *values, **tolerances: assertion(*values, **tolerances) is None


def _decoy_makers(value: Any) -> Iterator[Callable[[int], object]]:
    yield from (int, float, lambda number: [number])
    for name in ("numpy", "torch"):
        if library := sys.modules.get(name):
            yield lambda number, full=library.full: full(_shape(value), float(number))  # type: ignore[misc]


def _shape(value: Any) -> tuple[int, ...]:
    with suppress(Exception):
        return tuple(map(int, value.shape))
    return ()


def _holds(compare: Comparison, value: Any, decoy: object) -> bool:
    with suppress(Exception):
        result: Any = compare(value, decoy)
        if 0 in _shape(result):
            return False
        if isinstance(result, list | tuple):
            result = bool(result) and all(part is True for part in result)
        elif hasattr(type(result), "all"):
            result = result.all()
        # A symbolic class answers a comparison with a new expression, which is true only as any object is.
        has_parts = bool(getattr(result, "__dict__", None) or getattr(result, "__slots__", None))
        return bool(result) and (result is value or hasattr(type(result), "__bool__") or not has_parts)
    return False
