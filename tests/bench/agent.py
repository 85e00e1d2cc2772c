"""Unmodified parallel streams, with the Java agent and without."""

import re
import subprocess
import time
from collections.abc import Sequence
from statistics import geometric_mean, median, median_low

from session import BenchError, Session, progress, verdict
from turns import (
    MIXED,
    OTHERS,
    TOTAL,
    Contender,
    Trial,
    across_jvms,
    estimates,
    started,
    within_one_jvm,
)

LEAST_MEAN_GAIN = 2.5
MOST_LOSS = 1.1
# A JVM's compiler settles differently each time, by more than either target allows.
WORKLOAD_JVMS = 3
TRIALS_WITHIN = 5
TRIALS_ACROSS = 20
START_UPS = 11


def agent_option(session: Session) -> str:
    return f"-javaagent:{session.class_path.split(':')[0]}"


def run_stream(session: Session, name: str, *options: str) -> tuple[float, str, str]:
    """Returns the milliseconds, the checksum, and what the agent reported."""
    command = session.java(*options, "Streams", name)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BenchError(f"{name} failed: {done.stderr.strip()}")
    milliseconds, checksum = done.stdout.split()
    return float(milliseconds), checksum, done.stderr


def compare(session: Session, name: str) -> tuple[float, float, int]:
    """Returns the milliseconds without the agent and with it, and the calls on the device."""
    without, with_agent, calls = [], [], []
    for _ in range(1 if session.quick else WORKLOAD_JVMS):
        before, expected, _ = run_stream(session, name)
        after, found, report = run_stream(session, name, agent_option(session) + "=report")
        if found != expected:
            raise BenchError(f"{name} gave {found} with the agent, and {expected} without")
        without.append(before)
        with_agent.append(after)
        calls.append(sum(map(int, re.findall(r"(\d+) calls? on (?!the JVM)", report))))
    return median(without), median(with_agent), median_low(calls)


def time_workloads(session: Session, workloads: list[str], standard: list[str]) -> None:
    rows = [["Workload", "Without", "With", "Gain", "Calls on the device"]]
    gains = []
    for name in workloads:
        progress(f"  {name}")
        before, after, calls = compare(session, name)
        rows.append([name, f"{before:.1f}", f"{after:.1f}", f"{before / after:.2f}", str(calls)])
        gains += [before / after] if name in standard else []
    session.table("Parallel streams under the agent, in ms:", rows)
    mean, worst = geometric_mean(gains), min(gains)
    session.show(
        f"\nOf the {len(gains)} standard ones, the geometric mean is {mean:.2f}"
        f" (target {LEAST_MEAN_GAIN}: {verdict(mean >= LEAST_MEAN_GAIN)}), and the worst is"
        f" {worst:.2f} (target {1 / MOST_LOSS:.2f}: {verdict(worst >= 1 / MOST_LOSS)})."
    )


def time_overheads(session: Session) -> None:
    progress("  small streams")
    agent = agent_option(session)
    within = [within_one_jvm(session, agent) for _ in range(2 if session.quick else TRIALS_WITHIN)]
    both = [across_jvms(session, agent) for _ in range(2 if session.quick else TRIALS_ACROSS)]
    show_overheads(session, within, *zip(*both, strict=True))


def show_overheads(
    session: Session, within: Sequence[Trial], across: Sequence[Trial], on_one_core: Sequence[Trial]
) -> None:
    def cell(trials: Sequence[Trial], name: str) -> str:
        return "{} ({})".format(*estimates(trials, name)) if name in trials[0] else ""

    rows = [["Streams", "Within one JVM", "Across JVMs", "Across JVMs, on one core"]]
    for name in *MIXED, TOTAL, *OTHERS:
        rows.append([name, *(cell(trials, name) for trials in (within, across, on_one_core))])
    session.table("Streams with nothing to gain: with the agent over without (the control):", rows)
    loss, _ = estimates(across, TOTAL)
    is_clear = abs(loss.mean - MOST_LOSS) > loss.doubt
    outcome = verdict(loss.mean < MOST_LOSS) if is_clear else "too close to tell"
    session.show(f"\nAcross JVMs, {TOTAL} come to {loss} (target {MOST_LOSS}: {outcome}).")


def start_up(session: Session, *options: str) -> float:
    """Returns the milliseconds to a first result, from a class that has lambdas and streams."""
    start = time.perf_counter()
    with started(session, *options) as jvm:
        Contender(jvm).run("tiny")
        return 1000 * (time.perf_counter() - start)


def time_start_up(session: Session) -> None:
    count = 1 if session.quick else START_UPS
    delays = [start_up(session, agent_option(session)) - start_up(session) for _ in range(count)]
    session.show(f"\nThe agent delays a JVM's first parallel streams by {median(delays):.0f} ms.")


def time_agent(workloads: list[str], standard: list[str], session: Session) -> None:
    time_workloads(session, workloads, standard)
    time_overheads(session)
    time_start_up(session)
