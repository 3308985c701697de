"""Confining a student's process on Linux. `docs/confinement.md` says what each layer is for."""

import ctypes
import ctypes.util
import errno
import fcntl
import os
import resource
import signal
import socket
import stat
import sys
import tempfile
import termios
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from py_landlock import AccessFs, Landlock

from gamelabs import limits
from gamelabs.runtime import AS_ROOT
from gamelabs.runtime.exit_status import CRASHED, end_process, is_own_ending

# Both packages look for their C libraries with this, which needs `ldconfig` or a compiler.
# Given these names, the dynamic linker finds them by itself.
vars(ctypes.util)["find_library"] = {"c": "libc.so.6", "seccomp": "libseccomp.so.2"}.get
try:
    import pyseccomp
except Exception as error:  # Most often, libseccomp is not installed.
    pyseccomp = error

Layer = Callable[[], None]

NOBODY = 65534
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
FILTER_MODE = 2
INSTRUCTION_BYTES = 8
SOCKET_TYPE = 0xF  # The bits that are no flags.
LOCKING = (fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW)
SYSTEM_FILES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom")
PUBLIC_FILES = ("/usr/share/zoneinfo", "/etc/mime.types", "/usr/share/fonts")

# What Python needs in order to compute, import, start threads and use files. All else is refused.
SYSTEM_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 ftruncate fsync fdatasync
    preadv pwritev preadv2 pwritev2 sendfile copy_file_range fadvise64 flock
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir unlink unlinkat rename renameat rmdir
    brk mmap munmap mremap mprotect madvise msync
    futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack poll ppoll select pselect6
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getrandom uname alarm setitimer getitimer
    epoll_create1 epoll_ctl epoll_wait epoll_pwait getsockname recvfrom
"""

prctl = ctypes.CDLL(None, use_errno=True).prctl

# No links, pipes or devices, which could lead the grader out of the scratch folder.
READING = AccessFs.READ_FILE | AccessFs.READ_DIR
WRITING = AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE
SCRATCH_ACCESS = READING | WRITING | AccessFs.MAKE_DIR | AccessFs.REMOVE_DIR | AccessFs.REFER


class Held(NamedTuple):
    """Bytes of memory, as the two limits on it count them."""

    mapped: int
    data: int


def held_memory() -> Held:
    pages = Path("/proc/self/statm").read_bytes().split()
    return Held(int(pages[0]) * resource.getpagesize(), int(pages[5]) * resource.getpagesize())


def _files(packages: tuple[str, ...]) -> None:
    _library_rules(packages).add_path_rule(".", access=SCRATCH_ACCESS).apply()


@cache
def _library_rules(packages: tuple[str, ...]) -> Landlock:
    """Allow Python's own library, the packages' files, and the shared libraries that they load."""
    rules = Landlock(strict=False)
    paths = map(
        Path, [*sys.path, f"{sys.base_prefix}/lib", *packages, *SYSTEM_FILES, *PUBLIC_FILES]
    )
    found = {path.resolve() for path in paths if path.exists()}
    for path in (path for path in found if found.isdisjoint(path.parents)):
        listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
        rules.add_path_rule(path, access=AccessFs.READ_FILE | listing)
    return rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)


def _user(packages: tuple[str, ...]) -> None:
    if os.geteuid() == 0:
        os.chown(".", NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        # If this user cannot read the library, right programs would fail at `import`.
        for path in (os.__file__, *packages):
            if not os.access(path, os.R_OK):
                raise PermissionError(f"the user nobody cannot read {path}")


def _system_calls() -> None:
    code = _filter()
    if prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or prctl(PR_SET_SECCOMP, FILTER_MODE, code, 0, 0):
        raise OSError(f"the kernel refused the filter: {os.strerror(ctypes.get_errno())}")


@cache
def _filter() -> Any:
    """Return the compiled seccomp filter.

    It is cached, since compiling takes longer than all else in starting a student's process.
    """
    with tempfile.TemporaryFile() as file:
        _filter_rules().export_bpf(file)
        file.seek(0)
        code = file.read()
    return ctypes.pointer(BpfProgram(len(code) // INSTRUCTION_BYTES, code))


class BpfProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))


def _filter_rules() -> Any:
    if isinstance(pyseccomp, Exception):
        raise pyseccomp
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
    allow("fallocate", 1, pyseccomp.EQ, 0)  # Other modes pass the limit on a file's size.
    # A folder that its owner cannot enter could not be swept.
    allow("mkdir", 1, pyseccomp.MASKED_EQ, stat.S_IRWXU, stat.S_IRWXU)
    allow("mkdirat", 2, pyseccomp.MASKED_EQ, stat.S_IRWXU, stat.S_IRWXU)
    allow("umask", 0, pyseccomp.MASKED_EQ, stat.S_IRWXU, 0)
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC, *LOCKING):
        allow("fcntl", 1, pyseccomp.EQ, command)  # Others can have signals sent.
    # asyncio wakes itself through a pair of streams, which can reach nothing but each other.
    with suppress(OSError):
        is_local = pyseccomp.Arg(0, pyseccomp.EQ, socket.AF_UNIX)
        is_stream = pyseccomp.Arg(1, pyseccomp.MASKED_EQ, SOCKET_TYPE, socket.SOCK_STREAM)
        rules.add_rule(pyseccomp.ALLOW, "socketpair", is_local, is_stream)
    allow("sendto", 4, pyseccomp.EQ, 0)  # With no address.
    allow("ioctl", 1, pyseccomp.EQ, termios.FIONBIO)
    allow("clone", 0, pyseccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")  # The C library then uses `clone`.
    rules.add_rule(pyseccomp.ERRNO(errno.ENOTSUP), "listxattr")  # `shutil.copy2` accepts this.
    for name in ("fchmod", "fchown"):  # These succeed and do nothing, as in `file_calls`.
        rules.add_rule(pyseccomp.ERRNO(0), name)
    return rules


def _resources(packages: Held) -> None:
    python = 30_000_000
    for kind, most in {
        resource.RLIMIT_DATA: limits.MEMORY_BYTES + limits.STACK_BYTES + python + packages.data,
        resource.RLIMIT_AS: 4 * limits.MEMORY_BYTES + packages.mapped,
        resource.RLIMIT_FSIZE: limits.OUTPUT_BYTES,
        resource.RLIMIT_CORE: 0,
    }.items():
        now = resource.getrlimit(kind)[1]
        most = most if now == resource.RLIM_INFINITY else min(most, now)
        resource.setrlimit(kind, (most, most))


def try_layers(package_files: Sequence[str] = ()) -> tuple[list[Layer], list[str]]:
    """Return the layers that work on this system, and what the others leave unenforced and why."""
    packages = tuple(package_files)
    # Once here, and not in each child.
    for prepare in (partial(_library_rules, packages), _filter):
        with suppress(Exception):  # It fails again in the trial.
            prepare()
    files, user = partial(_files, packages), partial(_user, packages)
    # In the order in which they must be applied, each with the words for its absence.
    layers: dict[Layer, str] = {
        files: "no reading or changing files outside a scratch folder (needs Landlock: {})",
        user: "giving up root ({})",
        _system_calls: "no network, signals, new processes or file modes (needs seccomp: {})",
    }
    causes = {layer: cause for layer in layers if (cause := _trial(layer))}
    gaps = [layers[layer].format(cause) for layer, cause in causes.items()]
    return [layer for layer in layers if layer not in causes], [AS_ROOT] * (user in causes) + gaps


def _trial(layer: Layer) -> str:
    """Try a layer in a process of its own. Return why it cannot be applied, or "" if it can."""
    reading, writing = os.pipe()
    with tempfile.TemporaryDirectory() as scratch, os.fdopen(reading, "rb") as report:
        if (child := os.fork()) == 0:
            try:
                os.chdir(scratch)
                layer()
            except Exception as error:
                os.write(writing, f"{type(error).__name__}: {error}"[:300].encode(errors="replace"))
            finally:
                end_process(0)
        os.close(writing)
        cause = report.read().decode()
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if not is_own_ending(status):  # That says nothing of the layer. The grader starts a new server.
        sys.exit(CRASHED)
    return f"trying it ended in: {signal.strsignal(-status)}" if status else cause


def allow_processes(layers: list[Layer]) -> bool:
    return _system_calls not in layers


def apply(layers: list[Layer], server: int, packages: Held) -> None:
    _resources(packages)
    for layer in layers:
        if layer is not _system_calls:
            layer()
    prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # Changing user clears this, and the filter refuses it.
    if os.getppid() != server:
        end_process(CRASHED)
    if _system_calls in layers:
        _system_calls()
