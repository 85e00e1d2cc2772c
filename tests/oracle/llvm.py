"""Runs LLVM's tools, on many kernels at once, since starting one costs more than a kernel does."""

import os
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from kernel import Finding, Kernel

# The names of opcodes and the syntax of MIR change between releases.
VERSION = os.environ.get("GPUJIT_LLVM_VERSION", "19")
TRIPLE = "amdgcn-amd-amdhsa"

# Takes kernels that are all for one processor.
Check = Callable[[Sequence[Kernel]], list[Finding]]


class RefusedError(Exception):
    """A tool could not make sense of its input."""


def run(tool: str, *arguments: str | Path, source: str = "") -> bytes:
    """Returns the tool's output. A warning counts as a refusal."""
    result = subprocess.run(
        [f"{tool}-{VERSION}", *arguments], input=source.encode(), capture_output=True, check=False
    )
    if result.returncode != 0 or result.stderr:
        raise RefusedError(f"{tool}: {_gist(result.stderr.decode(errors='replace'))}")
    return result.stdout


def _gist(complaint: str) -> str:
    lines = complaint.splitlines()
    from_verifier = [line for line in lines if line.startswith(("*** Bad", "- instruction"))]
    return " ".join(line.strip() for line in (from_verifier or lines)[:2])


def assemble(processor: str, source: str, *options: str) -> bytes:
    return run("llvm-mc", f"-triple={TRIPLE}", f"-mcpu={processor}", *options, source=source)


def check_batch(check: Check, kernels: Sequence[Kernel]) -> list[Finding]:
    """Halves a batch that is refused, so that one bad kernel does not hide the others' faults."""
    try:
        return check(kernels)
    except RefusedError as refusal:
        if len(kernels) == 1:
            return [Finding(kernels[0], str(refusal))]
    middle = len(kernels) // 2
    return check_batch(check, kernels[:middle]) + check_batch(check, kernels[middle:])
