"""Confining a student's process on Linux. `docs/confinement.md` says what each layer is for."""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from py_landlock import AccessFs, Landlock

from gamelabs import limits
from gamelabs.sandbox.child import AS_ROOT

try:
    import pyseccomp
except (RuntimeError, OSError):  # libseccomp is not installed.
    pyseccomp = None

NOBODY = 65534
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
FILTER_MODE = 2
INSTRUCTION_BYTES = 8
SYSTEM_FILES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom")

# What Python needs in order to compute, import, start threads and use files. All else is refused.
SYSTEM_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir unlink unlinkat rename renameat
    brk mmap munmap mremap mprotect madvise
    futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack poll ppoll select pselect6
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid gettid getuid geteuid getgid getegid getrandom uname
"""

prctl = ctypes.CDLL(None).prctl


def _files() -> None:
    # No links, pipes or devices, which could lead the judge out of the folder.
    read = AccessFs.READ_FILE | AccessFs.READ_DIR
    write = AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE
    folders = AccessFs.MAKE_DIR | AccessFs.REMOVE_DIR | AccessFs.REFER
    _library_rules().add_path_rule(".", access=read | write | folders).apply()


@cache
def _library_rules() -> Landlock:
    """Allow Python's own library, and the shared libraries that its modules load."""
    rules = Landlock(strict=False)
    paths = map(Path, [*sys.path, f"{sys.base_prefix}/lib", *SYSTEM_FILES])
    found = {path.resolve() for path in paths if path.exists()}
    for path in (path for path in found if found.isdisjoint(path.parents)):
        listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
        rules.add_path_rule(path, access=AccessFs.READ_FILE | listing)
    return rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)


def _user() -> None:
    if os.geteuid() == 0:
        os.chown(".", NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        # If this user cannot read the library, right programs would fail at `import`.
        Path(os.__file__).open().close()


def _system_calls() -> None:
    if prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or prctl(
        PR_SET_SECCOMP, FILTER_MODE, _filter(), 0, 0
    ):
        raise OSError("the filter was refused")


@cache
def _filter() -> Any:
    """Compiled once, since that takes longer than all else in starting a student's process."""
    with tempfile.TemporaryFile() as file:
        _filter_rules().export_bpf(file)
        file.seek(0)
        code = file.read()
    return ctypes.pointer(Program(len(code) // INSTRUCTION_BYTES, code))


class Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))


def _filter_rules() -> Any:
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EACCES))

    def allow(name: str, *condition: int) -> None:
        conditions = [pyseccomp.Arg(*condition)] if condition else []
        with suppress(OSError):  # Not every processor has every call.
            rules.add_rule(pyseccomp.ALLOW, name, *conditions)

    for name in SYSTEM_CALLS.split():
        allow(name)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for flags in (
        os.O_RDONLY,
        os.O_WRONLY,
        os.O_RDWR,
        os.O_WRONLY | os.O_TRUNC,
        os.O_RDWR | os.O_TRUNC,
    ):
        allow("openat", 2, pyseccomp.MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, flags)
        allow("open", 1, pyseccomp.MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, flags)
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", 1, pyseccomp.EQ, command)  # Others can have signals sent.
    allow("clone", 0, pyseccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")  # The C library then uses `clone`.
    return rules


def _resources() -> None:
    python = 30_000_000
    for kind, most in {
        resource.RLIMIT_DATA: limits.MEMORY_BYTES + limits.STACK_BYTES + python,
        resource.RLIMIT_AS: 4 * limits.MEMORY_BYTES,
        resource.RLIMIT_FSIZE: limits.OUTPUT_BYTES,
        resource.RLIMIT_CORE: 0,
    }.items():
        now = resource.getrlimit(kind)[1]
        most = most if now == resource.RLIM_INFINITY else min(most, now)
        resource.setrlimit(kind, (most, most))


LAYERS = (_files, _user, _system_calls)  # In the order in which they must be applied.


def working_layers() -> list[Callable[[], None]]:
    """The layers that this system has, found by trying each in a process of its own."""
    for prepare in (_library_rules, _filter):  # Once here, and not in every child.
        with suppress(Exception):
            prepare()
    working = []
    for layer in LAYERS:
        with tempfile.TemporaryDirectory() as scratch:
            child = os.fork()
            if child == 0:
                try:
                    os.chdir(scratch)
                    layer()
                    os._exit(0)
                finally:
                    os._exit(1)
            if os.waitpid(child, 0)[1] == 0:
                working.append(layer)
    return working


def unenforced(layers: list[Callable[[], None]]) -> list[str]:
    gaps = {
        _files: "no reading or changing files outside a scratch folder (needs Landlock)",
        _user: AS_ROOT,
        _system_calls: "no network, signals, new processes or file modes (needs libseccomp)",
    }
    return [gap for layer, gap in gaps.items() if layer not in layers]


def apply(layers: list[Callable[[], None]]) -> None:
    _resources()
    for layer in layers:
        if layer is _system_calls:
            prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # Changing user would have cleared this.
        layer()
