"""Times gpujit's compiler beside the passes of LLVM's `opt -O2` and `llc`, for one kernel.

Ours runs from class files to a code object, with both versions of the kernel. LLVM's runs from
unoptimised IR to an object file, and leaves out start-up, parsing and verification. Each time is
that of a first compilation in a new process. LLVM's includes the cost of its own timers.
"""

import re
import statistics
from dataclasses import dataclass
from pathlib import Path

from measure import CLANG, LLVM_VERSION, Bench, BenchError, run
from workloads import Workload

PROCESSOR = "gfx942"
ROUNDS = 9

# Other timers, such as those within instruction selection, divide up time that these count.
_PASS_TOTAL = re.compile(
    r"(?:Pass|Analysis) execution timing report\n=.*\n.*\(([\d.]+) wall clock\)"
)


@dataclass(frozen=True)
class CompileTimes:
    """Medians, in microseconds."""

    ours: float
    opt: float
    llc: float

    def __str__(self) -> str:
        return (
            f"gpujit {self.ours:.0f} us; opt -O2 {self.opt:.0f} us and llc {self.llc:.0f} us; "
            f"{(self.opt + self.llc) / self.ours:.1f} times as fast"
        )


def _time_passes(tool: str, report: Path, *arguments: str | Path) -> float:
    report.write_text("")
    run(
        *(f"{tool}-{LLVM_VERSION}", "-O2", "-disable-verify", "-time-passes"),
        *(f"-info-output-file={report}", *arguments),
    )
    totals = _PASS_TOTAL.findall(report.read_text())
    if not totals:
        raise BenchError(f"{tool} gave no time for its passes")
    return 1e6 * sum(map(float, totals))


def time_compilers(bench: Bench, workload: Workload) -> CompileTimes:
    """The workload's Java must have been compiled. The compilers take turns, to share any noise."""
    source, optimised, code, report = (
        bench.folder / name for name in ("source.bc", "optimised.bc", "timed.o", "report")
    )
    run(
        *(CLANG, "-O2", "-Xclang", "-disable-llvm-passes", "-ffp-contract=off", "-emit-llvm"),
        *("--target=amdgcn-amd-amdhsa", f"-mcpu={PROCESSOR}", "-nogpulib", "-ffreestanding"),
        *("-c", workload.source, "-o", source),
    )
    rounds = [
        (
            bench.compile_with_gpujit(workload, PROCESSOR),
            _time_passes("opt", report, source, "-o", optimised),
            _time_passes("llc", report, "-filetype=obj", optimised, "-o", code),
        )
        for _ in range(ROUNDS)
    ]
    return CompileTimes(*map(statistics.median, zip(*rounds, strict=True)))
