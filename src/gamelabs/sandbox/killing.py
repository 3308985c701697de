"""Ending a process and all that it has started, even when the grader is killed first."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# It wakes when its input is closed, as it is however the grader ends.
KILL_SCRIPT = 'read line; kill -s KILL -- "-$0"'


def kill(pid: int) -> None:
    """End a process, with the group that it leads on systems that have groups."""
    with suppress(OSError):
        getattr(os, "killpg", os.kill)(pid, getattr(signal, "SIGKILL", signal.SIGTERM))


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    SET_QUOTA_AND_TERMINATE = 0x0101
    KILL_ON_CLOSE, NO_CRASH_DIALOG = 0x2000, 0x0400
    EXTENDED_LIMITS = 9

    class _Limits(ctypes.Structure):
        """A JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    @contextmanager
    def kill_with_parent(pid: int) -> Iterator[None]:
        """Put the process in a job, which Windows ends when our handle to it is closed."""
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        process = wintypes.HANDLE(kernel.OpenProcess(SET_QUOTA_AND_TERMINATE, False, pid))
        limits = _Limits(flags=KILL_ON_CLOSE | NO_CRASH_DIALOG)
        try:
            if not (
                kernel.SetInformationJobObject(
                    job, EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
                )
                and kernel.AssignProcessToJobObject(job, process)
            ):
                raise ctypes.WinError(ctypes.get_last_error())
            yield
        finally:
            kernel.CloseHandle(job)
            kernel.CloseHandle(process)

else:

    @contextmanager
    def kill_with_parent(pid: int) -> Iterator[None]:
        """Start a shell that kills the process's group if the grader ends first."""
        with subprocess.Popen(
            ["/bin/sh", "-c", KILL_SCRIPT, str(pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={},
            start_new_session=True,  # What ends the grader's own group must spare it.
        ) as killer:
            try:
                yield
            finally:
                kill(pid)
                killer.kill()
