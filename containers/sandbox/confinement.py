"""Everything that confines an attempt: prepared once in the server, applied in each child."""

import functools
import os
import signal
from pathlib import Path
from typing import Any

from sandbox import landlock, linux, seccomp, syscall_rules, visible_paths
from sandbox.folder import own_folders
from sandbox.identity import CAP_DAC_OVERRIDE, Identity
from sandbox.protocol import Options, Refusal


class Confinement:
    def __init__(self, options: Options, server_folder: str) -> None:
        if not linux.IS_LINUX:
            raise Refusal("the sandbox needs Linux, for Landlock and seccomp")
        kernel_abi = landlock.kernel_abi()
        self.abi = min(kernel_abi, options["maxLandlockAbi"] or kernel_abi)
        self.identity = Identity([*visible_paths.python_paths(), options["root"]])
        own_uid = self.identity.own_uid

        shared = visible_paths.shared_rights()
        for hidden in options["hidden"]:
            if exposed := [path for path in shared if Path(hidden).resolve().is_relative_to(path)]:
                raise Refusal(f"{hidden} lies under {exposed[0]}, which sandboxed code can read; move it elsewhere")
        self.ruleset = landlock.Ruleset(self.abi, shared | {server_folder: landlock.READ})

        # CUDA names its threads through /proc. All of /proc can be writable only where file permissions guard it.
        guarded = own_uid and self.identity.kept != CAP_DAC_OVERRIDE
        thread_names = "/proc" if guarded else "/proc/self/task"
        self.gpu_rights = {thread_names: landlock.WRITE} if visible_paths.gpu_devices() else {}

        rules = syscall_rules.rules(
            own_uid,
            signals_scoped=self.abi >= landlock.SCOPE_ABI,
            truncate_handled=bool(self.ruleset.handled & landlock.TRUNCATE),
        )
        self.filter = seccomp.Filter(rules, killable_wait=self.abi >= 2)  # Both came with Linux 5.19.
        linux.adopt_orphans()
        _restart_calls_after_sigchld()

    def apply(self, folder: str) -> int:
        """In the child. Returns the descriptor for the broker."""
        score = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
        os.write(score, b"1000")  # If the machine runs out of memory, attempts go before the server.
        self.identity.assume(own_folders(folder))
        linux.prctl(linux.PR_SET_PDEATHSIG, signal.SIGKILL)
        linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1)
        self.ruleset.enforce(dict.fromkeys(own_folders(folder), landlock.OWN) | self.gpu_rights)
        return self.filter.install()


def _restart_calls_after_sigchld() -> None:
    """A call that waits for the broker fails if a handler interrupts it, and PyTorch's DataLoader handles SIGCHLD."""
    install = signal.signal

    @functools.wraps(install)
    def install_restarting(signalnum: int, handler: Any) -> Any:
        previous = install(signalnum, handler)
        if signalnum == signal.SIGCHLD:
            signal.siginterrupt(signalnum, False)
        return previous

    signal.signal = install_restarting
