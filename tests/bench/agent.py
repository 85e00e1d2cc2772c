"""Unmodified parallel streams, with the Java agent and without."""

import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median, median_low

from estimate import Estimate, estimate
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
FEWEST_PAIRS = 3
# A workload that gains less than this gets more pairs of JVMs, for this long.
CLEAR_GAIN = 1.5
CLOSE_CASE_SECONDS = 60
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


@dataclass(frozen=True)
class Pair:
    """A JVM without the agent, and then one with it. Times are in milliseconds."""

    without: float
    with_agent: float
    calls_on_device: int


def run_pair(session: Session, name: str) -> Pair:
    before, expected, _ = run_stream(session, name)
    after, found, report = run_stream(session, name, agent_option(session) + "=report")
    if found != expected:
        raise BenchError(f"{name} gave {found} with the agent, and {expected} without")
    return Pair(before, after, sum(map(int, re.findall(r"(\d+) calls? on (?!the JVM)", report))))


def gain_of(pairs: Sequence[Pair]) -> Estimate:
    return estimate([pair.without / pair.with_agent for pair in pairs])


def compare(session: Session, name: str) -> list[Pair]:
    end = time.monotonic() + (0 if session.quick else CLOSE_CASE_SECONDS)
    pairs = [run_pair(session, name) for _ in range(2 if session.quick else FEWEST_PAIRS)]
    while gain_of(pairs).mean < CLEAR_GAIN and time.monotonic() < end:
        pairs.append(run_pair(session, name))
    return pairs


def cells(pairs: Sequence[Pair]) -> list[str]:
    return [
        f"{median(pair.without for pair in pairs):.1f}",
        f"{median(pair.with_agent for pair in pairs):.1f}",
        str(gain_of(pairs)),
        str(median_low(pair.calls_on_device for pair in pairs)),
        str(len(pairs)),
    ]


def time_workloads(session: Session, workloads: list[str], standard: list[str]) -> None:
    rows = [["Workload", "Without", "With", "Gain", "Calls on the device", "Pairs of JVMs"]]
    gains = []
    for name in workloads:
        progress(f"  {name}")
        pairs = compare(session, name)
        rows.append([name, *cells(pairs)])
        gains += [gain_of(pairs)] if name in standard else []
    session.table("Parallel streams under the agent, in ms:", rows)
    mean = geometric_mean(gain.mean for gain in gains)
    worst, least = min(gains, key=lambda gain: gain.mean), 1 / MOST_LOSS
    session.show(
        f"\nOf the {len(gains)} standard ones, the geometric mean is {mean:.2f}"
        f" (target {LEAST_MEAN_GAIN}: {verdict(mean >= LEAST_MEAN_GAIN)}), and the worst is"
        f" {worst} (target {least:.2f}: {worst.verdict_on(least, worst.mean >= least)})."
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
    outcome = loss.verdict_on(MOST_LOSS, loss.mean < MOST_LOSS)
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
