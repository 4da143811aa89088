"""Keeps the test and reference files in memory. On disk they are blank whenever the answer runs."""

import linecache
import os
from contextlib import suppress


class PrivateFiles:
    def __init__(self, paths: set[str]) -> None:
        self.contents: dict[str, bytes] = {}
        for path in paths:
            with open(path, "rb") as file:
                self.contents[path] = file.read()
        self._on_disk = set(paths)
        self._busy = False

    def hide(self) -> None:
        while self._on_disk:
            path = self._on_disk.pop()
            self._replace(path, b"")
            linecache.cache.pop(path, None)

    def show(self, path: str) -> None:
        """Puts a file back, until the answer next runs."""
        if path not in self._on_disk and not self._busy:
            self._on_disk.add(path)
            self._replace(path, self.contents[path])

    def _replace(self, path: str, content: bytes) -> None:
        self._busy = True
        # A new file, so that a descriptor or a link made earlier never sees the change.
        with suppress(OSError):
            os.unlink(path)
        with suppress(OSError), open(path, "xb") as file:
            file.write(content)
        self._busy = False
