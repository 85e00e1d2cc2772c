#!/usr/bin/env -S python3 -B
"""Compares gpujit's AMD code with clang's for the same kernels in C, on the software GPU, and its
compile time with LLVM's.

The exit status is 1 if a workload fails or gives a wrong result, and 2 for wrong usage.
"""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import compile_time
from measure import CLANG, CLANG_OPTIONS, Bench, BenchError, Measurement
from workloads import JAVA_KERNELS, Workload, all_workloads

Pair = tuple[Measurement, Measurement]

PROCESSORS = ("gfx90a", "gfx942")
TIMED_WORKLOAD = "nbody"

NAME_WIDTH = 14
RATIO_WIDTH = 6


@dataclass(frozen=True)
class Column:
    heading: str
    width: int  # of each of its two numbers
    value: Callable[[Measurement], int]
    has_ratio: bool = True

    def cell(self, ours: int | str = "", theirs: int | str = "", ratio: str = "") -> str:
        numbers = f"{ours:>{self.width}}{theirs:>{self.width}}"
        return f"{numbers}{ratio:>{RATIO_WIDTH}}" if self.has_ratio else numbers

    def comparison(self, pair: Pair) -> str:
        ours, theirs = pair
        if ours.deopts:
            return self.cell("-", self.value(theirs), "-")
        return self.cell(self.value(ours), self.value(theirs), self.mean_ratio([pair]))

    def mean_ratio(self, pairs: list[Pair]) -> str:
        ratios = (self.value(ours) / self.value(theirs) for ours, theirs in pairs)
        return f"{statistics.geometric_mean(ratios):.2f}" if self.has_ratio else ""


COLUMNS = (
    Column("VGPRs", 6, lambda measured: measured.vector_registers),
    Column("SGPRs", 6, lambda measured: measured.scalar_registers),
    Column("waves a SIMD", 6, lambda measured: measured.occupancy, has_ratio=False),
    Column("spills", 6, lambda measured: measured.spills, has_ratio=False),
    Column("instructions", 8, lambda measured: measured.instructions),
)


def print_row(name: str, cells: list[str]) -> None:
    print(f"{name:<{NAME_WIDTH}}{' |'.join(cells)}".rstrip(), flush=True)


def print_heading(processor: str) -> None:
    print(
        f"\ngpujit beside {CLANG} {' '.join(CLANG_OPTIONS)}, for {processor}. Ratios are ours over "
        "clang's, so lower is better.\nOurs has Java's checks, and the C has none. Results are "
        "checked against the host's.\nInstructions are those that waves executed on the software "
        "GPU, which says nothing of their cost on a card.\n"
    )
    print_row("", [column.heading.center(len(column.cell())) for column in COLUMNS])
    print_row("workload", [column.cell("ours", "clang", "ratio") for column in COLUMNS])


def compare_all(bench: Bench, workloads: list[Workload]) -> bool:
    print_heading(bench.processor)
    compared, notes, passed = [], [], True
    for workload in workloads:
        try:
            pair = bench.compare(workload)
        except BenchError as error:
            print_row(workload.name, [f"FAILED: {error}"])
            passed = False
            continue
        print_row(workload.name, [column.comparison(pair) for column in COLUMNS])
        if deopts := pair[0].deopts:
            notes.append(
                f"{workload.name}: {deopts} of {workload.items} work items deoptimize, and would "
                "finish on the JVM. It is not in the means."
            )
        else:
            compared.append(pair)
    if compared:
        means = [column.cell(ratio=column.mean_ratio(compared)) for column in COLUMNS]
        print_row("geometric mean", means)
    for note in notes:
        print(f"\n{note}")
    return passed


def compare_compile_times(bench: Bench, workload: Workload) -> None:
    print(
        f"\nCompiling {workload.name} for {compile_time.PROCESSOR}, as medians of "
        f"{compile_time.ROUNDS} new processes. LLVM's times are for its passes alone.\n"
        f"{compile_time.time_compilers(bench, workload)}"
    )


def main() -> int:
    workloads = {workload.name: workload for workload in all_workloads()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", metavar="WORKLOAD", nargs="*", help="the default is all")
    parser.add_argument("--build", metavar="FOLDER", type=Path, default=Path("build"))
    parser.add_argument(
        "--processor", choices=PROCESSORS, action="append", help="the default is both"
    )
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in workloads:
            parser.error(f"there is no workload {name}; choose from {', '.join(workloads)}")

    chosen = [workloads[name] for name in arguments.names or workloads]
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.build.resolve(), Path(folder), PROCESSORS[0])
        try:
            bench.compile_java(JAVA_KERNELS)
            for processor in arguments.processor or PROCESSORS:
                passed &= compare_all(replace(bench, processor=processor), chosen)
            if workloads[TIMED_WORKLOAD] in chosen:
                compare_compile_times(bench, workloads[TIMED_WORKLOAD])
        except (BenchError, OSError) as error:
            print(f"{sys.argv[0]}: {error}", file=sys.stderr)
            return 1
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
