"""Loads the task's modules: the answer's with its gate, the others behind a veil that sees who looks at them."""

import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, FrameType, ModuleType

from .authors import Author, Authors, Route
from .gate import Gate
from .instrument import GATE, compile_gated
from .private_files import PrivateFiles
from .report import Report


class TaskModules:
    def __init__(self, authors: Authors, files: PrivateFiles, gate: Gate, report: Report) -> None:
        self._authors = authors
        self._gate = gate
        self._report = report
        self._files = files
        self._compiled: dict[str, CodeType] = {}
        with open(authors.answer_file, "rb") as file:
            self.answer_source = file.read()
        self.answer_globals: dict[str, object] = {}
        self.veils: list[ModuleType] = []
        self.loaded: list[tuple[str, ModuleType]] = []
        """The path and the real module behind each veil."""

    def install(self) -> None:
        read_code = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            path = os.path.abspath(loader.path)
            if path == self._authors.answer_file or path in self._authors.private:
                return self.code(path)
            return read_code(loader, name)

        def create_module(loader: SourceFileLoader, spec: ModuleSpec) -> ModuleType | None:
            path = os.path.abspath(loader.path)
            if path == self._authors.answer_file:
                module = ModuleType(spec.name)
                self.answer_globals = vars(module)
                self.answer_globals[GATE] = self._gate
                return module
            return self.veiled(spec.name, path) if path in self._authors.private | self._authors.shared else None

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
        SourceFileLoader.create_module = create_module  # type: ignore[method-assign, assignment]

    def code(self, path: str) -> CodeType:
        if path not in self._compiled:
            self._compiled[path] = (
                compile_gated(self.answer_source, path, self._authors.lines)
                if path == self._authors.answer_file
                else compile(self._files.contents[path], path, "exec", dont_inherit=True)
            )
        return self._compiled[path]

    def private_code(self) -> list[CodeType]:
        return [code for path, code in self._compiled.items() if path in self._authors.private]

    def veiled(self, name: str, path: str) -> ModuleType:
        real = ModuleType(name)
        read, write = self._on_read, self._on_write

        class Veil(ModuleType):
            def __getattribute__(self, attribute: str) -> object:
                value = getattr(real, attribute)
                read(path, attribute, value, sys._getframe().f_back)
                return value

            def __setattr__(self, attribute: str, value: object) -> None:
                write(path, attribute, sys._getframe().f_back)
                setattr(real, attribute, value)

            def __delattr__(self, attribute: str) -> None:
                write(path, attribute, sys._getframe().f_back)
                delattr(real, attribute)

        self.veils.append(Veil(name))
        self.loaded.append((path, real))
        return self.veils[-1]

    def _on_read(self, path: str, attribute: str, value: object, frame: FrameType | None) -> None:
        whole = attribute == "__dict__"
        # Libraries go through all modules and read their `__file__` and the like.
        if frame is None or (attribute.startswith("__") and attribute.endswith("__") and not whole):
            return
        route = self._authors.route(frame)
        if route is None or isinstance(value, ModuleType):
            return
        if whole and route is not Route.DIRECT and not frame.f_code.co_filename.startswith("<frozen importlib"):
            return
        if path not in self._authors.private:
            # A shared package may pass on what a reference file defines.
            values = list(value.values()) if whole and isinstance(value, dict) else [value]
            path = next(filter(None, map(self._private_origin, values)), "")
        if path and not self._was_handed(value, frame):
            self._report.violation(f"used {'the contents' if whole else attribute} of {os.path.basename(path)}")

    def _on_write(self, path: str, attribute: str, frame: FrameType | None) -> None:
        if path in self._authors.private and self._authors.route(frame):
            self._report.violation(f"changed {attribute} in {os.path.basename(path)}")

    def _private_origin(self, value: object) -> str | None:
        name = getattr(value, "__module__", None) if callable(value) else None
        paths = (path for path, module in self.loaded if module.__name__ == name)
        return next((path for path in paths if path in self._authors.private), None)

    def _was_handed(self, value: object, frame: FrameType) -> bool:
        """Pickle looks up by name the functions and classes of what it copies, so the answer already holds them."""
        holder: FrameType | None = frame
        while holder is not None and self._authors.of_frame(holder) is not Author.TESTS:
            if holder.f_code.co_filename == self._authors.answer_file and any(
                held is value or type(held) is value for held in holder.f_locals.values()
            ):
                return True
            holder = holder.f_back
        return False
