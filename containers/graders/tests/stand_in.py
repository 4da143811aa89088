"""A value that lets most code run on without doing anything."""

from collections.abc import Iterator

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
