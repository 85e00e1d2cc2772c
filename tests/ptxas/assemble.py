#!/usr/bin/env -S python3 -B
"""Has NVIDIA's ptxas assemble the PTX kernels that gpujitd left in $GPUJIT_DUMP_DIR.

A warning is a fault. The exit status is 0 if there are kernels and all pass, 1 if not, and 2 for
wrong usage or a missing tool.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ENTRY = ".visible .entry kernel"

# Enough text to dwarf ptxas's start, which takes as long as several small kernels.
BATCH_BYTES = 128 << 10


@dataclass(frozen=True)
class Kernel:
    path: Path
    heading: str  # the directives of the module
    entry: str  # what follows the entry's name


def distinct_kernels(folder: Path) -> list[Kernel]:
    """Leaves out other targets' code, and repeats. Of two that differ only in their limit on
    registers, the one with the limit stays."""
    by_text: dict[str, Kernel] = {}
    for path in sorted(folder.glob("*.co")):
        code = path.read_bytes()
        if code.startswith(b".version"):
            text = code.removesuffix(b"\0").decode()
            heading, _, entry = text.partition(ENTRY)
            unlimited = re.sub(r"\.maxnreg \d+\n", "", text)
            if unlimited != text or unlimited not in by_text:
                by_text[unlimited] = Kernel(path, heading, entry)
    return list(by_text.values())


def sample(kernels: list[Kernel], one_in: int) -> list[Kernel]:
    """Every Nth kernel, and then the shortest that have a form of line which those lack. A form is
    a line without its numbers: an instruction, with the kind of each operand."""
    chosen = kernels[::one_in]
    known = {form for kernel in chosen for form in forms_in(kernel)}
    for kernel in sorted(kernels, key=lambda kernel: len(kernel.entry)):
        forms = forms_in(kernel)
        if not forms <= known:
            chosen.append(kernel)
            known |= forms
    return chosen


def forms_in(kernel: Kernel) -> set[bytes]:
    return set(kernel.entry.encode().translate(None, b"-0123456789ABCDEF").splitlines())


def batches(kernels: list[Kernel]) -> Iterator[list[Kernel]]:
    batch: list[Kernel] = []
    size = 0
    for kernel in kernels:
        if batch and (size >= BATCH_BYTES or kernel.heading != batch[0].heading):
            yield batch
            batch, size = [], 0
        batch.append(kernel)
        size += len(kernel.entry)
    if batch:
        yield batch


def assemble(command: list[str], batch: list[Kernel]) -> list[str]:
    """Returns the faults. The kernels share one module, unless that has any."""
    with tempfile.TemporaryDirectory() as folder:
        entries = (f"{ENTRY}{number}{kernel.entry}" for number, kernel in enumerate(batch))
        Path(folder, "module.ptx").write_text(batch[0].heading + "".join(entries))
        result = subprocess.run(
            [*command, "module.ptx"], cwd=folder, capture_output=True, text=True, check=False
        )
    if result.returncode == 0:
        return []
    alone = [fault for one in batch if len(batch) > 1 for fault in assemble(command, [one])]
    return alone or [f"{batch[0].path}: status {result.returncode}\n{result.stderr.rstrip()}"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ptxas", metavar="PTXAS", type=Path)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--arch", default="sm_80")
    parser.add_argument(
        "--optimise", action="store_true", help="as the driver does, which is much slower"
    )
    parser.add_argument(
        "--one-in", metavar="N", type=int, default=1, help="check only a sample of about one in N"
    )
    arguments = parser.parse_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    return arguments


def run(arguments: argparse.Namespace) -> bool:
    command = [
        str(arguments.ptxas.resolve()),
        "--warning-as-error",
        f"--gpu-name={arguments.arch}",
        f"--opt-level={3 if arguments.optimise else 0}",
    ]
    kernels = distinct_kernels(arguments.folder)
    chosen = sample(kernels, max(arguments.one_in, 1))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = pool.map(partial(assemble, command), batches(chosen))
        faults = [fault for result in results for fault in result]
    for fault in faults:
        print(fault)
    lines = sum(kernel.entry.count("\n") for kernel in chosen)
    print(
        f"ptxas for {arguments.arch}: {len(chosen)} of {len(kernels)} distinct kernels; "
        f"{lines} lines; {len(faults)} faults"
    )
    return bool(chosen) and not faults


def main() -> int:
    try:
        return 0 if run(parse_arguments()) else 1
    except (OSError, ValueError) as error:
        print(f"{sys.argv[0]}: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
