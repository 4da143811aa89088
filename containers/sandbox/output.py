"""Carries what an attempt writes to files that the client reads."""

import os

from sandbox import linux

STREAMS = ("stdout", "stderr", "report")
CHUNK = 1 << 16


class Output:
    """Pipes, so that what was written cannot be rewritten. Each stream has the whole limit to itself."""

    def __init__(self, path: str, limit: int) -> None:
        self.path = path
        self.room = limit
        self.file: int | None = None
        self.pipe, self.child_end = os.pipe()
        os.set_blocking(self.pipe, False)
        if linux.IS_LINUX:
            os.fchmod(self.pipe, 0o222)  # Any uid can reopen it as /dev/stdout, for writing only.

    @property
    def overflowed(self) -> bool:
        return self.room < 0

    def pump(self) -> bool:
        """Returns whether more may follow. On Linux the bytes stay out of our memory, which later children inherit."""
        if self.file is None:
            self.file = os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        size = min(CHUNK, self.room + 1)
        try:
            if linux.IS_LINUX:
                moved = os.splice(self.pipe, self.file, size, flags=os.SPLICE_F_NONBLOCK)
            else:
                moved = os.write(self.file, os.read(self.pipe, size))
        except BlockingIOError:  # The attempt read its own pipe first.
            return True
        self.room -= moved
        if self.overflowed:
            os.ftruncate(self.file, os.lseek(self.file, -1, os.SEEK_CUR))
        return moved > 0 and not self.overflowed

    def close(self) -> None:
        os.close(self.pipe)
        if self.file is not None:
            os.close(self.file)
