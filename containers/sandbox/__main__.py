"""The keeper: a small process that starts the server and cleans up after it, however it ends."""

import contextlib
import json
import os
import signal
import sys
import traceback

from sandbox import ledger, linux
from sandbox.folder import remove_tree
from sandbox.protocol import Options
from sandbox.server import serve


def keep(options: Options) -> int:
    if options["confine"] and linux.IS_LINUX:
        linux.adopt_orphans()
    ledger_read, ledger_write = os.pipe()
    server = os.fork()
    if server == 0:
        os.close(ledger_read)
        try:
            serve(options, ledger_write)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(ledger_write)
    # A service manager signals every process at once. The server's end is our signal.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)

    groups = ledger.read_to_end(ledger_read)
    for group in groups:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(server, 0)[1])
    for group in groups:
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-group, 0)
    remove_tree(options["root"])
    if code < 0:
        print(signal.strsignal(-code), file=sys.stderr)
    return int(code != 0)


sys.exit(keep(json.loads(sys.argv[1])))
