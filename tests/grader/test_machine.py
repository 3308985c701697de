"""What the machine does to a student's process is told from what the student's code does."""

import os
import signal
import sys
import threading
import time
from contextlib import closing, nullcontext, suppress

import psutil
import pytest

from gamelabs.errors import GraderFault
from gamelabs.limits import Limits
from gamelabs.runtime import timer
from gamelabs.sandbox import launch, process, watchdog
from gamelabs.sandbox.connection import InfrastructureError, StudentCrash
from gamelabs.sandbox.in_process import InProcess
from gamelabs.sandbox.launch import Spawner, open_launcher
from gamelabs.sandbox.watchdog import ProcessSampler, Sample, Watchdog

posix = pytest.mark.skipif(os.name == "nt", reason="needs Unix signals")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

SUITE = "import toy\ndef test_f(): assert toy.f(lambda: 0) == 1"
IMPORTS = "import ctypes, os, signal, threading, time\n"
ASLEEP = "threading.Event().wait()"


@pytest.fixture(params=["default", "spawned"])
def where(request, launcher):
    return launcher if request.param == "default" else Spawner()


@pytest.fixture
def ending(toy, score, monkeypatch):
    """Grade `f`, and give what first ended an exchange, or else the score.

    `meddle` gets the student's process when `f` first calls its argument.
    """

    def ending(body, where, meddle=None, **limits):
        endings, meddling = [], [meddle] if meddle else []

        def exchange(self, request, answer, real=process.PipeConnection.exchange):
            def answer_and_meddle(question):
                if meddling and type(question).__name__ == "ObjectUse":
                    meddling.pop()(psutil.Process(self.pid))
                return answer(question)

            try:
                return real(self, request, answer_and_meddle)
            except (StudentCrash, InfrastructureError) as error:
                endings.append(error.problem.kind if isinstance(error, StudentCrash) else "machine")
                raise

        program = f"{IMPORTS}def f(tell):\n    tell()\n    {body}\n    return 1"
        with monkeypatch.context() as patch, suppress(GraderFault):
            patch.setattr(process.PipeConnection, "exchange", exchange)
            endings.append(score(toy(SUITE), program, where, **limits).score)
        return endings[0]

    return ending


@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
@pytest.mark.parametrize("delay", [0, 0.05], ids=["between turns", "in a call"])
def test_a_kill_from_outside_is_the_machines(ending, where, name, delay):
    if os.name == "nt" and name != "SIGTERM":
        pytest.skip("Windows has one way to kill")

    def kill(child):
        (timer := threading.Timer(delay, child.send_signal, [getattr(signal, name)])).start()
        if not delay:
            timer.join()

    # The second try sleeps until the limit.
    assert ending(ASLEEP, where, kill, idle_seconds=1) == "machine"


@pytest.mark.parametrize(
    "body",
    [
        "os.abort()",
        pytest.param("ctypes.string_at(0)", marks=posix),
        "__import__(os.name)._exit(0)",
        "os.kill(os.getpid(), 9)",
        "signal.raise_signal(signal.SIGTERM)",
        pytest.param("os.killpg(0, signal.SIGSTOP)", marks=posix),
        "os.closerange(3, 20)",
    ],
)
def test_an_ending_by_student_code_is_the_students(ending, where, body):
    assert ending(body, where) == "crash"


def pause(child):
    child.suspend()
    for _ in range(500):  # Its other threads run on until one of them has taken the signal.
        if child.status() == psutil.STATUS_STOPPED:
            break
        time.sleep(0.01)


@pytest.mark.parametrize("thread_states", [pytest.param(True, marks=linux), False])
def test_a_pause_is_no_waiting(ending, launcher, monkeypatch, thread_states):
    idle_core = threading.Event()
    monkeypatch.setattr(watchdog, "THREAD_STATES", thread_states)
    monkeypatch.setattr(ProcessSampler, "_left_a_core_idle", lambda *_: idle_core.is_set())

    def pause_for_a_while(child):
        pause(child)
        idle_core.set()
        threading.Timer(0.6, lambda: idle_core.clear() or child.resume()).start()

    assert ending("pass", launcher, pause_for_a_while, idle_seconds=0.2) == 1
    assert ending(ASLEEP, launcher, lambda child: idle_core.set(), idle_seconds=0.2) == "idle"


def test_a_pause_without_end_is_the_machines(ending, launcher):
    assert ending("pass", launcher, pause, stall_seconds=0.3) == "machine"


@linux
def test_a_thread_that_wants_a_core_is_not_asleep(ending, launcher):
    """The process's first thread sleeps all the while, and so the process is listed as asleep."""
    body = "end = time.process_time() + 0.4\n    while time.process_time() < end: pass"
    assert ending(body, launcher, idle_seconds=0.1) == 1


@pytest.mark.parametrize(("cpu", "idle", "asleep"), [(0, 0.05, True), (0, 0, False), (1, 1, False)])
def test_without_thread_states_only_an_idle_core_shows_sleep(cpu, idle, asleep):
    sampler = ProcessSampler(os.getpid())
    assert not sampler._left_a_core_idle(7, 100)
    assert sampler._left_a_core_idle(7 + cpu, 100 + idle) == asleep


def test_polls_without_evidence_never_blame():
    evidence, polls = Watchdog(), 0
    while not evidence.stalled:
        polls += 1
        starved = Sample(cpu=polls / 10_000, memory=0, asleep=polls % 2 == 0)
        assert evidence.of_turn(starved if polls > 100 else None) is None
    assert polls * watchdog.POLL_SECONDS == pytest.approx(Limits().stall_seconds, abs=0.1)


def test_a_jump_of_the_cpu_clock_is_not_counted():
    evidence = Watchdog()
    assert [evidence.of_turn(Sample(cpu, 0, False)) for cpu in (1, 181, 181.05)] == [None] * 3


def test_a_call_is_forgiven_one_jump_of_its_clock(toy, score, monkeypatch):
    monkeypatch.setattr(timer, "clock", lambda: time.process_time() + float(os.environ["JUMP"]))
    program = """
        import os, time
        def work():
            end = time.process_time() + 0.1
            while time.process_time() < end: pass
        def f(tell):
            for jump in {}:
                work()
                os.environ["JUMP"] = jump
            work()
            return 1
        """
    for jumps, points in (["180"], 1), (["180", "360"], 0):
        monkeypatch.setenv("JUMP", "0")
        assert score(toy(SUITE), program.format(jumps), InProcess()).score == points


@linux
def test_a_killed_fork_server_is_the_machines_and_is_replaced(ending):
    with open_launcher() as own:
        assert ending(ASLEEP, own, lambda child: own.server.kill()) == "machine"
        assert ending("pass", own) == 1
        with closing(own.connect()) as connection:
            own.server.terminate()
            own.server.wait()
        assert not connection.folder.path.exists()
        own.connect().close()
        own.server.kill()  # Between two students, when nobody is looking.
        assert ending("pass", own) == 1


@pytest.mark.parametrize(
    "make", [open_launcher, lambda: nullcontext(Spawner())], ids=["default", "spawned"]
)
def test_a_process_killed_as_it_starts_is_started_again(ending, monkeypatch, make):
    started = []

    def start(*args, real=launch._start, **options):
        started.append(real(*args, **options))
        if len(started) == 1:
            started[0].kill()
        return started[-1]

    monkeypatch.setattr(launch, "_start", start)
    with make() as own:
        assert ending("pass", own) == 1


@linux
def test_a_new_fork_server_may_not_confine_less(launcher, monkeypatch):
    if launcher.unenforced:
        pytest.skip("a layer is missing already")
    with open_launcher() as own:
        own.connect().close()
        own.server.kill()
        prelude = "import platform; platform.machine = lambda: 'abacus'"
        monkeypatch.setattr(launch, "BOOTSTRAP", prelude + launch.BOOTSTRAP)
        with pytest.raises(GraderFault, match=r"No longer enforced.*Landlock"):
            own.connect()


def test_short_waits_add_up(ending, launcher, monkeypatch):
    monkeypatch.setattr(ProcessSampler, "_left_a_core_idle", lambda *_: True)
    assert (
        ending(
            "for _ in range(30): tell(); threading.Event().wait(0.3)",
            launcher,
            total_idle_seconds=0.4,
        )
        == "slow"
    )


def test_a_request_that_keeps_asking_is_stopped_by_its_cpu_time(ending, launcher, monkeypatch):
    monkeypatch.setattr(watchdog, "AUDIT_POLLS", 2)
    assert ending("while True: tell(); sum(range(50_000))", launcher, check_seconds=0.1) == "slow"


def test_memory_is_polled_where_the_kernel_does_not_cap_it(ending, monkeypatch):
    monkeypatch.setattr(ProcessSampler, "_left_a_core_idle", lambda *_: True)
    monkeypatch.setattr(watchdog, "GROWING_BYTES", 10**12)
    assert ending(f"kept = b'x' * 370_000_000; {ASLEEP}", Spawner()) == "memory"


class Unlucky:
    """A launcher whose processes are killed just before some of the lines that are sent to them."""

    def __init__(self, launcher, at):
        self.launcher, self.at, self.turns = launcher, at, 0
        self.unenforced = launcher.unenforced

    def connect(self):
        connection = self.launcher.connect()
        turn = connection._turn

        def unlucky(line):
            self.turns += 1
            if self.turns in self.at:
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(connection.pid).kill()
            return turn(line)

        connection._turn = unlucky
        return connection


def test_work_that_a_kill_cut_short_is_done_again(grade, launcher):
    code = "def number_to_name(number): return 'rock spock paper lizard scissors'.split()[number]"
    usual = grade("rpsls", code, launcher=(counted := Unlucky(launcher, ())))
    for at in range(1, counted.turns + 1):
        assert grade("rpsls", code, launcher=Unlucky(launcher, {at, at + 1})) == usual


def test_also_in_nested_calls_and_under_a_test_that_catches_everything(toy, score, launcher):
    suite = toy("""
        import contextlib, toy
        def test_f():
            got = None
            with contextlib.suppress(Exception):
                got = toy.f(lambda: toy.f(lambda: 1))
            assert got == 1
    """)
    program = "print(1)\ndef f(g): return g()"
    counted = Unlucky(launcher, ())
    assert score(suite, program, counted).score == 1
    for at in range(1, counted.turns + 1):
        assert score(suite, program, Unlucky(launcher, {at})).score == 1


def test_without_evidence_there_is_no_score(grade, launcher):
    with pytest.raises(GraderFault, match="ended from outside"):
        grade("rpsls", launcher=Unlucky(launcher, range(4, 999)))
