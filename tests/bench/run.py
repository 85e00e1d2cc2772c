#!/usr/bin/env python3
"""Runs the benchmarks on a finished build. See docs/benchmarks.md for the method.

The tables are also left in BUILD/bench/results.md, and the chart in BUILD/bench/speed.svg."""

import argparse
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from agent import time_agent
from overheads import first_result, idle
from peers import PEERS, build_peers
from scaling import compile_scaling
from session import HERE, BenchError, Session, output_of, progress

STANDARD = sorted(source.stem for source in HERE.glob("amd/kernels/*.c"))
WORKLOADS = re.findall(r'ALL\.put\("(\w+)"', (HERE / "Workload.java").read_text())


def compare_amd_code(session: Session) -> None:
    session.show("")
    session.relay([HERE / "amd/compare.py", "--build", session.build])


# What can be named beside the workloads.
PARTS: dict[str, Callable[[Session], None]] = {
    "transfer": lambda session: session.relay(session.java("Transfer")),
    "call": lambda session: session.relay(session.java("WarmCall")),
    "agent": partial(time_agent, WORKLOADS, STANDARD),
    "startup": first_result,
    "idle": idle,
    "scaling": compile_scaling,
    "amd": compare_amd_code,
}


def time_workloads(workloads: list[str], peers: list[str], session: Session) -> None:
    have_peers = any(name in STANDARD for name in workloads)
    properties = [
        f"-Dbench.peers={build_peers(session, peers if have_peers else [])}",
        f"-Dbench.chart={session.folder / 'speed.svg'}",
        f"-Dbench.cuda={session.build / 'tests/bench/cuda'}",
    ]
    session.relay(session.java(*properties, "Bench", *workloads))


def parse_arguments() -> argparse.Namespace:
    names = ["workloads", *WORKLOADS, *PARTS]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("names", metavar="NAME", nargs="*", help=f"{', '.join(names)}; the default is all")
    add("--peers", default=",".join(PEERS), help="a list with commas, or none (%(default)s)")
    add("--quick", action="store_true", help="check the results, with too few runs for good times")
    add("--build", metavar="FOLDER", type=Path, default=Path("build"), help="(%(default)s)")
    add("--sidecar", metavar="CLASS_PATH", help="(FOLDER/gpujit.jar)")
    arguments = parser.parse_intermixed_args()
    arguments.names = arguments.names or names
    arguments.peers = [] if arguments.peers == "none" else arguments.peers.split(",")
    for given, known in (arguments.names, names), (arguments.peers, list(PEERS)):
        for name in given:
            if name not in known:
                parser.error(f"there is no '{name}'; choose from {', '.join(known)}")
    return arguments


def open_session(arguments: argparse.Namespace) -> Session:
    build = arguments.build.resolve()
    sidecar = str(arguments.sidecar or build / "gpujit.jar")
    classes = build / "bench/classes"
    examples = HERE.parent.parent / "clients/java/examples"
    options = ["-encoding", "UTF-8", "-cp", sidecar, "-sourcepath", str(examples)]
    output_of("javac", *options, "-d", classes, *HERE.glob("*.java"))
    os.environ["PATH"] = f"{build / 'bin'}:{os.environ['PATH']}"
    session = Session(build, f"{sidecar}:{classes}", arguments.quick)
    for earlier in "results.md", "speed.svg":
        (session.folder / earlier).unlink(missing_ok=True)
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    session.show(f"Processor: {processor}.")
    return session


def main() -> int:
    arguments = parse_arguments()
    names = arguments.names
    parts = {name: part for name, part in PARTS.items() if name in names}
    if workloads := [name for name in WORKLOADS if name in names or "workloads" in names]:
        parts = {"workloads": partial(time_workloads, workloads, arguments.peers), **parts}
    try:
        session = open_session(arguments)
    except (BenchError, OSError) as error:
        progress(f"bench: {error}")
        return 1

    failed = []
    for number, (name, part) in enumerate(parts.items(), 1):
        progress(f"\nbench: {name}, part {number} of {len(parts)}")
        try:
            part(session)
        except (BenchError, OSError) as error:
            session.show(f"\nFAILED: {name}: {error}")
            failed.append(name)
    progress(f"\nbench: the results are in {session.folder}")
    if failed:
        progress(f"bench: failed: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
