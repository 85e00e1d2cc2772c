#!/usr/bin/env python3
"""Plants faults in a copy of the compiler, one at a time, and has generated kernels find each.

It needs what kernels.sh does. A fault whose text has left its file is an error: mend its row.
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


class Mismatch(NamedTuple):
    kernels: int  # that it took
    modes: str
    message: str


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
        "a loaded short loses its sign",
        "amdgcn/select_memory.c",
        "GLOBAL_LOAD_SBYTE, GLOBAL_LOAD_SSHORT,",
        "GLOBAL_LOAD_SBYTE, GLOBAL_LOAD_USHORT,",
        "hsa",
    ),
    Fault(
        "a NaN on the right loses in a minimum of doubles",
        "ptx/arithmetic.c",
        '"setp.nan.f64", "%s, %s", of.in[0], of.in[1]',
        '"setp.nan.f64", "%s, %s", of.in[0], of.in[0]',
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


def build_daemon(folder: Path, name: str) -> Path:
    run_quietly("cmake", "--build", folder / "build", "--target", "gpujitd")
    return Path(shutil.copy(folder / "build/bin/gpujitd", folder / name))


def build_with(fault: Fault, folder: Path) -> Path:
    source = folder / "tree/compiler" / fault.file
    source.write_text(with_fault(fault))
    daemon = build_daemon(folder, f"faulty{FAULTS.index(fault)}")
    shutil.copy(ROOT / "compiler" / fault.file, source)
    return daemon


def campaign(folder: Path, seed: int, devices: list[str], count: int) -> dict[str, Mismatch]:
    """Gives all devices the same kernels under the same stress, each until its first mismatch."""
    command = [ROOT / "tests/fuzz/kernels.sh", "--failures", folder / "found", "--seed", str(seed)]
    command += ["--stop-after", "1", "--no-shrinking", *(f"{device}={count}" for device in devices)]
    with (folder / "campaign.log").open("w+") as log:
        subprocess.run(list(map(str, command)), stdout=log, stderr=log, check=False)
        log.seek(0)
        output = log.read()
    if "From seed" not in output:
        sys.exit(f"{output}plant.py: the campaign broke off")
    found = re.findall(r"MISMATCH with --seed (\d+) --stress '(.*)' \S+ \d+ (.*)=1\n *(.*)", output)
    return {
        device: Mismatch(int(failing) - seed + 1, modes or "no stress", message)
        for failing, modes, device, message in found
    }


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
    sound = build_daemon(folder, "sound")
    devices = {fault: f"{fault.device}@{build_with(fault, folder)}" for fault in faults}
    caught = campaign(folder, arguments.seed, list(devices.values()), MOST_KERNELS)
    needed: dict[str, int] = {}
    for fault, device in devices.items():
        if mismatch := caught.get(device):
            print(f"Caught by kernel {mismatch.kernels}: {fault.name}")
            print(f"    {fault.device}, {mismatch.modes}: {mismatch.message[:120]}", flush=True)
            needed[fault.device] = max(needed.get(fault.device, 0), mismatch.kernels)
        else:
            print(f"MISSED by {MOST_KERNELS} kernels: {fault.name}")
    for device, count in needed.items():
        for mismatch in campaign(folder, arguments.seed, [f"{device}@{sound}"], count).values():
            sys.exit(f"plant.py: kernel {mismatch.kernels} fails with no fault: {mismatch.message}")
    print(f"{len(caught)} of {len(faults)} faults were caught, by kernels that pass without them")
    return int(len(caught) < len(faults))


if __name__ == "__main__":
    sys.exit(main())
