#!/usr/bin/env python3
"""Plants faults in a copy of the compiler, one at a time, and has generated kernels find each.

It needs what kernels.sh does. A fault whose text is no longer in its file is an error: mend its row.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
MOST_KERNELS = 3000


class Fault(NamedTuple):
    name: str
    file: str  # in compiler/
    right: str
    wrong: str
    device: str = "cpu"


FAULTS = [
    Fault(
        "locals that only a handler reads are dead",
        "classfile/liveness.c",
        "unite(self, self->live, self->caught);",
        "",
    ),
    Fault(
        "ireturn does not narrow",
        "build/control.c",
        "if (opcode == BC_IRETURN) {",
        "if (opcode == BC_NOP) {",
    ),
    Fault(
        "a load is reused across one store",
        "optimise/simplify.c",
        "] == self->store_count",
        "] + 1 >= self->store_count",
    ),
    Fault(
        "an object keeps its identity in the next iteration",
        "optimise/scalar_merges.c",
        "is_from_loop(self, web, loop, one->identity), renamed,",
        "is_from_loop(self, web, loop, renamed), renamed,",
    ),
    Fault(
        "a store in an earlier block lets a work item start again",
        "optimise/frame_states.c",
        "after_stores[block->index] || (calls_count",
        "(after_stores[block->index] && !block->loop) || (calls_count",
    ),
    Fault(
        "a difference's range takes the wrong bound",
        "optimise/ranges.c",
        "{left.low - right.high, left.high - right.low}",
        "{left.low - right.low, left.high - right.low}",
    ),
    Fault(
        "a hoisted range check misses a loop's inclusive bound",
        "optimise/speculate.c",
        "counted->inclusive ? 0 : -direction",
        "-direction",
    ),
    Fault(
        "values stay uniform after a divergent loop",
        "analysis/divergence.c",
        "mark_join(self, successor);",
        "",
    ),
    Fault(
        "a group's range check leaves out its last lane",
        "lower/scalarise.c",
        "function->lanes - 1)",
        "function->lanes - 2)",
    ),
    Fault(
        "the maximum of two zeros is the negative one",
        "lower/arithmetic.c",
        "is_min ? IR_OR : IR_AND",
        "IR_OR",
    ),
    Fault(
        "a cycle of moves through slots uses the scratch register twice",
        "allocate/phis.c",
        "through_slot = cycle_touches_slots(self, move);",
        "through_slot = cycle_touches_slots(self, move) && false;",
    ),
    Fault(
        "a gathered char gets a sign",
        "x86/select_memory.c",
        "HEAP_CHAR_ARRAY ? X86_VPSRLD",
        "HEAP_BOOLEAN_ARRAY ? X86_VPSRLD",
    ),
    Fault(
        "the square root of a tiny number is not scaled back",
        "lower/arithmetic.c",
        "root, 1 / scale)",
        "root, 2 / scale)",
        "hsa",
    ),
    Fault(
        "a long over a negative constant has the wrong sign",
        "ptx/arithmetic.c",
        "divisor < 0 ? floor : sign);",
        "divisor < -16 ? floor : sign);",
        "cuda",
    ),
]


def with_fault(fault: Fault) -> str:
    text = (ROOT / "compiler" / fault.file).read_text()
    if text.count(fault.right) != 1:
        sys.exit(
            f"plant.py: compiler/{fault.file} has {fault.right!r} {text.count(fault.right)} times, "
            f"so the fault '{fault.name}' no longer applies"
        )
    return text.replace(fault.right, fault.wrong)


def copy_sources(tree: Path) -> None:
    """Leaves alone what has not changed, so that a second run builds little."""
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    names = {Path(name) for name in listed.split("\0") if (ROOT / name).is_file()}
    for stale in {path.relative_to(tree) for path in tree.rglob("*") if path.is_file()} - names:
        (tree / stale).unlink()
    for name in names:
        copy = tree / name
        if not copy.exists() or copy.read_bytes() != (ROOT / name).read_bytes():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy)


def run_quietly(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{done.stderr}plant.py: {command[0]} failed")


def campaign(folder: Path, *arguments: str) -> str:
    run_quietly("cmake", "--build", folder / "build", "--target", "gpujitd")
    done = subprocess.run(
        [ROOT / "tests/fuzz/kernels.sh", "--failures", folder / "found", *arguments],
        env=os.environ | {"GPUJIT_BIN": str(folder / "build/bin")},
        capture_output=True,
        text=True,
        check=False,
    )
    if "From seed" not in done.stdout:
        sys.exit(f"{done.stdout}{done.stderr}plant.py: the campaign broke off")
    return done.stdout


def is_caught(fault: Fault, folder: Path, seed: int) -> bool:
    """The kernel that fails must also pass once the fault is gone."""
    source = folder / "tree/compiler" / fault.file
    options = ["--stop-after", "1", "--no-shrinking"]
    source.write_text(with_fault(fault))
    output = campaign(folder, *options, "--seed", str(seed), f"{fault.device}={MOST_KERNELS}")
    shutil.copy(ROOT / "compiler" / fault.file, source)
    found = re.search(
        r"MISMATCH with --seed (\d+) --stress '(.*)' --registers (\d+).*\n *(.*)", output
    )
    if not found:
        print(f"MISSED by {MOST_KERNELS} kernels: {fault.name}", flush=True)
        return False
    failing, modes, registers, message = found.groups()
    options += ["--seed", failing, "--stress", modes, "--registers", registers]
    if "MISMATCH" in campaign(folder, *options, f"{fault.device}=1"):
        sys.exit(f"plant.py: seed {failing} fails with no fault planted: {message}")
    print(f"Caught by kernel {int(failing) - seed + 1}: {fault.name}", flush=True)
    print(f"    {fault.device} {modes or 'plain'}: {message[:120]}", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first kernel")
    parser.add_argument("words", nargs="*", help="plant only the faults with one in their name")
    arguments = parser.parse_args()
    words = arguments.words or [""]
    faults = [fault for fault in FAULTS if any(word in fault.name for word in words)]
    if not faults:
        parser.error("no fault has such a name")
    for fault in faults:
        with_fault(fault)
    folder = Path(os.environ.get("GPUJIT_BUILD", ROOT / "build")).resolve() / "fuzz/planted"
    copy_sources(folder / "tree")
    run_quietly("cmake", "-S", folder / "tree", "-B", folder / "build", "-G", "Ninja")
    caught = sum(is_caught(fault, folder, arguments.seed) for fault in faults)
    print(f"{caught} of {len(faults)} faults were caught")
    return int(caught < len(faults))


if __name__ == "__main__":
    sys.exit(main())
