"""Unmodified parallel streams, with the Java agent and without."""

import re
import subprocess
import time
from statistics import geometric_mean, median

from session import BenchError, Session, output_of, progress, verdict

LEAST_MEAN_GAIN = 2.5
MOST_LOSS = 1.1
# A JVM's compiler settles differently each time, by more than the agent costs a small stream.
SMALL_JVMS = 5
START_UPS = 11


def agent_option(session: Session) -> str:
    return f"-javaagent:{session.class_path.split(':')[0]}"


def run_streams(session: Session, name: str, *options: str) -> tuple[list[list[str]], str]:
    """Returns each line's name, milliseconds and checksum, and what the agent reported."""
    command = session.java(*options, "Streams", name)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BenchError(f"{name} failed: {done.stderr.strip()}")
    return [line.split() for line in done.stdout.splitlines()], done.stderr


def compare(session: Session, name: str, jvms: int) -> tuple[dict[str, list[float]], str]:
    """Returns the milliseconds without the agent and with it, by name, and its last report."""
    times: dict[str, tuple[list[float], list[float]]] = {}
    report = ""
    for _ in range(jvms):
        plain, _ = run_streams(session, name)
        option = agent_option(session) + ("" if name == "small" else "=report")
        hooked, report = run_streams(session, name, option)
        for (kind, before, expected), (_, after, found) in zip(plain, hooked, strict=True):
            if found != expected:
                raise BenchError(f"{kind} gave {found} with the agent, and {expected} without")
            without, with_agent = times.setdefault(kind, ([], []))
            without.append(float(before))
            with_agent.append(float(after))
    return {kind: [median(each) for each in both] for kind, both in times.items()}, report


def time_workloads(session: Session, workloads: list[str], standard: list[str]) -> None:
    rows = [["Workload", "Without", "With", "Gain", "Calls on the device"]]
    gains = []
    for name in workloads:
        progress(f"  {name}")
        times, report = compare(session, name, 1)
        before, after = times[name]
        calls = sum(map(int, re.findall(r"(\d+) calls? on (?!the JVM)", report)))
        rows.append([name, f"{before:.1f}", f"{after:.1f}", f"{before / after:.2f}", str(calls)])
        gains += [before / after] if name in standard else []
    session.table("Parallel streams under the agent, in ms:", rows)
    mean, worst = geometric_mean(gains), min(gains)
    session.show(
        f"\nOf the {len(gains)} standard ones, the geometric mean is {mean:.2f}"
        f" (target {LEAST_MEAN_GAIN}: {verdict(mean >= LEAST_MEAN_GAIN)}), and the worst is"
        f" {worst:.2f} (target {1 / MOST_LOSS:.2f}: {verdict(worst >= 1 / MOST_LOSS)})."
    )


def start_up(session: Session, *options: str) -> float:
    start = time.perf_counter()
    output_of(*session.java(*options, "Streams", "nothing"))
    return 1000 * (time.perf_counter() - start)


def time_overheads(session: Session) -> None:
    progress("  small streams")
    times, _ = compare(session, "small", 1 if session.quick else SMALL_JVMS)
    rows = [["Streams", "Without", "With", "Ratio", f"Target {MOST_LOSS}"]]
    for kind, (before, after) in times.items():
        ratio = after / before
        met = verdict(ratio < MOST_LOSS)
        rows.append([kind, f"{before:.1f}", f"{after:.1f}", f"{ratio:.2f}", met])
    session.table("Batches of streams that have nothing to gain, once warm, in ms:", rows)
    count = 1 if session.quick else START_UPS
    delays = [start_up(session, agent_option(session)) - start_up(session) for _ in range(count)]
    session.show(f"\nThe agent adds {median(delays):.0f} ms to a JVM's start-up.")


def time_agent(workloads: list[str], standard: list[str], session: Session) -> None:
    time_workloads(session, workloads, standard)
    time_overheads(session)
