"""Measures the wait for a program's first result, and what the daemon holds when it is idle."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from session import BenchError, Command, Session, output_of, verdict

SMALL_COUNT = 1000
LARGE_COUNT = 1 << 24
MOST_EXTRA_MILLISECONDS = 150
MOST_WORKER_MEBIBYTES = 20
MOST_SUPERVISOR_MEBIBYTES = 10
SETTLING_SECONDS = 3
WATCHING_SECONDS = 2


@dataclass(frozen=True)
class Daemon:
    session: Session
    socket: Path
    process_id: int

    def control(self, *command: str) -> str:
        gpuctl = self.session.program("gpuctl")
        return output_of(gpuctl, "--json", "--socket", self.socket, *command)

    @contextmanager
    def client(self, how: str, count: int) -> Iterator[float]:
        """Gives the milliseconds from a JVM's start to its result. It idles until the end."""
        environment = {**os.environ, "GPUJIT_SOCKET": str(self.socket), "GPUJIT_DEVICE": "cpu"}
        start = time.perf_counter()
        with piped(self.session.java("FirstResult", how, str(count)), environment) as (_, result):
            milliseconds = 1000 * (time.perf_counter() - start)
            expected = f"{2 * (count - 1)} {'jvm' if how == 'loop' else 'cpu'}"
            if result != expected:
                raise BenchError(f"FirstResult printed '{result}', not '{expected}'")
            yield milliseconds


@contextmanager
def piped(command: Command, environment: dict[str, str] | None = None) -> Iterator[tuple[int, str]]:
    """Gives the id and the first line of a process that ends with its input."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as process:
        assert process.stdout
        yield process.pid, process.stdout.readline().strip()


@contextmanager
def own_daemon(session: Session) -> Iterator[Daemon]:
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "socket")
        options = ["--exit-with-stdin", "--socket", str(socket), "--cache-dir", f"{folder}/cache"]
        with piped([session.program("gpujitd"), *options]) as (process_id, greeting):
            if greeting != "ready":
                raise BenchError("gpujitd did not start")
            yield Daemon(session, socket, process_id)


def with_spread(milliseconds: list[float]) -> str:
    lower, median, upper = statistics.quantiles(milliseconds, method="inclusive")
    return f"{median:.0f} ({(upper - lower) / median:.0%})"


def first_result(session: Session) -> None:
    plain: list[float] = []
    cold: list[float] = []
    warm: list[float] = []
    with own_daemon(session) as daemon:
        for _ in range(2 if session.quick else 9):
            daemon.control("cache", "clear")
            for how, times in ("loop", plain), ("gpujit", cold), ("gpujit", warm):
                with daemon.client(how, SMALL_COUNT) as milliseconds:
                    times.append(milliseconds)
    rows = [
        ["Program", "Time, ms", "More, ms", f"At most {MOST_EXTRA_MILLISECONDS}"],
        ["A plain loop", with_spread(plain), "", ""],
    ]
    for title, times in ("gpujit, cold disk cache", cold), ("gpujit, warm disk cache", warm):
        extra = statistics.median(times) - statistics.median(plain)
        met = extra <= MOST_EXTRA_MILLISECONDS
        rows.append([title, with_spread(times), f"{extra:.0f}", verdict(met)])
    session.table("From a JVM's start to its first result on `cpu`, with the daemon running:", rows)


def resident_mebibytes(process_id: int) -> float:
    status = Path(f"/proc/{process_id}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+) kB", status)[0]) / 1024


def processor_nanoseconds(process_id: int) -> int:
    threads = Path(f"/proc/{process_id}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads)


def watch(processes: list[tuple[str, int, int]]) -> Iterator[list[str]]:
    """Takes each one's title, id and limit in MiB."""
    time.sleep(SETTLING_SECONDS)
    before = [processor_nanoseconds(process_id) for _, process_id, _ in processes]
    time.sleep(WATCHING_SECONDS)
    for (title, process_id, limit), earlier in zip(processes, before, strict=True):
        used = processor_nanoseconds(process_id) - earlier
        resident = resident_mebibytes(process_id)
        met = resident < limit and used == 0
        yield [title, f"{resident:.1f}", str(limit), f"{used / 1000:.0f}", verdict(met)]


def idle(session: Session) -> None:
    def workers() -> set[int]:
        clients = json.loads(daemon.control("clients"))["clients"]
        return {client["worker_pid"] for client in clients}

    with own_daemon(session) as daemon, daemon.client("gpujit", SMALL_COUNT):
        (small,) = workers()
        with daemon.client("gpujit", LARGE_COUNT):
            (large,) = workers() - {small}
            processes = [
                ("The supervisor", daemon.process_id, MOST_SUPERVISOR_MEBIBYTES),
                ("A worker, after a small call", small, MOST_WORKER_MEBIBYTES),
                (f"A worker, after one on {LARGE_COUNT >> 18} MiB", large, MOST_WORKER_MEBIBYTES),
            ]
            heading = ["Process", "Resident, MiB", "Limit", f"CPU in {WATCHING_SECONDS} s, us"]
            rows = [[*heading, "Target"], *watch(processes)]
    session.table(f"Idle for {SETTLING_SECONDS} s, with clients connected to `cpu`:", rows)
