#!/usr/bin/env -S python3 -B
"""Checks AMD kernels against LLVM: their encoding, their metadata, and their waits and hazards.

Each folder holds listings, NAME.s, with their code objects, NAME.co, as gpujitd leaves them in
$GPUJIT_DUMP_DIR. The exit status is 0 if there are kernels and all pass, 1 if not, and 2 for wrong
usage or a missing tool.
"""

import argparse
import hashlib
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import elf
import llvm
from encoding import check_encoding
from kernel import COMMENT, PROCESSORS, code_path_of, read_kernel
from metadata import check_metadata
from waits import check_waits

CHECKS: tuple[llvm.Check, ...] = (check_encoding, check_metadata, check_waits)

# Enough listing to dwarf a tool's start, and little enough for llc to hold in memory.
BATCH_BYTES = 2 << 20


@dataclass
class Outcome:
    findings: list[str] = field(default_factory=list)
    kernels: Counter[str] = field(default_factory=Counter)  # by processor
    instructions: Counter[str] = field(default_factory=Counter)  # by mnemonic

    def add(self, other: "Outcome") -> None:
        self.findings += other.findings
        self.kernels += other.kernels
        self.instructions += other.instructions


def distinct_listings(paths: list[Path]) -> list[Path]:
    """Leaves out repeats, and the CPU's kernels, whose code is not in an ELF file."""
    by_contents: dict[bytes, Path] = {}
    for path in paths:
        code = code_path_of(path).read_bytes()
        if code.startswith(elf.MAGIC):
            listing = re.sub(f"{COMMENT}.*", "", path.read_text())
            by_contents.setdefault(hashlib.sha256(code + listing.encode()).digest(), path)
    return list(by_contents.values())


def batches(paths: list[Path]) -> Iterator[list[Path]]:
    batch: list[Path] = []
    size = 0
    for path in paths:
        batch.append(path)
        size += path.stat().st_size
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def check_listings(paths: list[Path]) -> Outcome:
    outcome = Outcome()
    kernels = []
    for path in paths:
        try:
            kernels.append(read_kernel(path))
        except ValueError as error:
            outcome.findings.append(str(error))
    for kernel in kernels:
        outcome.kernels[kernel.processor] += 1
        outcome.instructions.update(line.mnemonic for line in kernel.instructions)
    for processor in outcome.kernels:
        batch = [kernel for kernel in kernels if kernel.processor == processor]
        for check in CHECKS:
            outcome.findings += map(str, llvm.check_batch(check, batch))
    return outcome


def without_encoding(mnemonic: str) -> str:
    return mnemonic.removesuffix("_e32").removesuffix("_e64")


def executed_mnemonics(counts: Path) -> set[str]:
    """Reads the model's counts, which have a mnemonic and a number on each line."""
    executed = set()
    for number, line in enumerate(counts.read_text().splitlines(), start=1):
        match = re.fullmatch(r"(\w+)\s+(\d+)", line.strip())
        if not match:
            raise ValueError(f"{counts}:{number}: expected a mnemonic and a count")
        if int(match[2]) > 0:
            executed.add(without_encoding(match[1]))
    return executed


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+")
    parser.add_argument(
        "--counts",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="list the mnemonics that this $GPUJIT_MODEL_COUNTS file lacks; may be repeated",
    )
    parser.add_argument(
        "--require-executed", action="store_true", help="fail if there are such mnemonics"
    )
    parser.add_argument(
        "--one-in", metavar="N", type=int, default=1, help="check only every Nth listing"
    )
    parser.add_argument("--jobs", metavar="N", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    if arguments.require_executed and not arguments.counts:
        parser.error("--require-executed needs --counts")
    for folder in arguments.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    return arguments


def run(arguments: argparse.Namespace) -> bool:
    executed = {mnemonic for path in arguments.counts for mnemonic in executed_mnemonics(path)}
    paths = [path for folder in arguments.folders for path in sorted(folder.glob("*.s"))]
    paths = paths[:: max(arguments.one_in, 1)]
    total = Outcome()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for outcome in pool.map(check_listings, batches(distinct_listings(paths))):
            for finding in outcome.findings:
                print(finding, flush=True)
            total.add(outcome)

    kernels = ", ".join(f"{total.kernels[name]} for {name}" for name in PROCESSORS.values())
    print(
        f"{len(paths)} listings; distinct kernels: {kernels}; "
        f"{total.instructions.total()} instructions; {len(total.findings)} faults"
    )
    missing = sorted(name for name in total.instructions if without_encoding(name) not in executed)
    if arguments.counts:
        print(f"{len(missing)} of {len(total.instructions)} mnemonics never executed", *missing)
    if not total.kernels:
        print("there is no AMD kernel to check")
        return False
    return not total.findings and not (arguments.require_executed and missing)


def main() -> int:
    try:
        return 0 if run(parse_arguments()) else 1
    except (OSError, ValueError) as error:
        print(f"{sys.argv[0]}: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
