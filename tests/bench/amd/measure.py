"""Compiles a workload with gpujit and with clang, and runs each result on the software GPU."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from workloads import Heap, Workload

LLVM_VERSION = os.environ.get("GPUJIT_LLVM_VERSION", "19")
CLANG = f"clang-{LLVM_VERSION}"
CLANG_OPTIONS = ("-O3", "-ffp-contract=off")

# Of one SIMD, on both processors.
MAX_WAVES = 8
VECTOR_FILE = 512
VECTOR_GRANULE = 8
SCALAR_FILE = 800


class BenchError(Exception):
    """A program failed, or a kernel gave a wrong result."""


@dataclass(frozen=True)
class Measurement:
    vector_registers: int
    scalar_registers: int  # with vcc and the other special ones
    spills: int
    instructions: int  # that waves executed
    deopts: int

    @property
    def occupancy(self) -> int:
        granules = -(-self.vector_registers // VECTOR_GRANULE)
        by_vectors = VECTOR_FILE // (granules * VECTOR_GRANULE)
        return min(MAX_WAVES, by_vectors, SCALAR_FILE // self.scalar_registers)


def run(*command: str | Path, environment: dict[str, str] | None = None) -> str:
    result = subprocess.run(
        command, env=os.environ | (environment or {}), capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        raise BenchError(f"{command[0]} failed: {result.stderr.strip()}")
    return result.stdout


@dataclass(frozen=True)
class Bench:
    build: Path
    folder: Path  # for temporary files
    processor: str

    @property
    def _code(self) -> Path:
        return self.folder / "kernel.co"

    def compile_java(self, source: Path) -> None:
        run("javac", "-d", self.folder, source)

    def compile_with_gpujit(self, workload: Workload, processor: str) -> int:
        """Returns the microseconds that it took."""
        summary = run(
            *(self.build / "bin/gpuctl", "--json", "compile", "--class-path", self.folder),
            *("--target", processor, "-o", self._code, f"Kernels.{workload.method}"),
        )
        return int(json.loads(summary)["compile_us"])

    def _compile_with_clang(self, workload: Workload) -> None:
        relocatable = self.folder / "kernel.o"
        run(
            *(CLANG, *CLANG_OPTIONS, "--target=amdgcn-amd-amdhsa", f"-mcpu={self.processor}"),
            *("-mcode-object-version=4", "-nogpulib", "-ffreestanding"),
            *("-c", workload.source, "-o", relocatable),
        )
        run(f"ld.lld-{LLVM_VERSION}", "-shared", relocatable, "-o", self._code)

    def _execute(self, compiler: str, workload: Workload, expected: bytes) -> tuple[int, int]:
        """Returns the instructions executed, and the work items that deoptimized."""
        heap = Heap(workload)
        image, counts = self.folder / "heap", self.folder / "counts"
        image.write_bytes(heap.image)
        counts.write_text("")
        libraries = [str(self.build / "tests/model"), os.environ.get("LD_LIBRARY_PATH", "")]
        output = run(
            *(self.build / "tests/amd_dispatch", compiler, self._code, image, str(workload.items)),
            *heap.words,
            environment={
                "LD_LIBRARY_PATH": ":".join(filter(None, libraries)),
                "GPUJIT_MODEL_GPUS": self.processor,
                "GPUJIT_MODEL_COUNTS": str(counts),
            },
        )
        deopts = int(output)
        if not deopts and not heap.matches(image.read_bytes(), expected):
            raise BenchError(f"{compiler}'s code gives other results than the host's")
        return sum(int(line.split()[1]) for line in counts.read_text().splitlines()), deopts

    def _measure(self, compiler: str, workload: Workload, expected: bytes) -> Measurement:
        notes = run(f"llvm-readelf-{LLVM_VERSION}", "--notes", self._code)
        counts = {name: int(count) for name, count in re.findall(r"\.(\w+)_count: +(\d+)", notes)}
        instructions, deopts = self._execute(compiler, workload, expected)
        return Measurement(
            vector_registers=counts["vgpr"],
            scalar_registers=counts["sgpr"],
            spills=counts["vgpr_spill"] + counts["sgpr_spill"],
            instructions=instructions,
            deopts=deopts,
        )

    def compare(self, workload: Workload) -> tuple[Measurement, Measurement]:
        """Returns ours, then clang's."""
        library = self.folder / f"{workload.name}.so"
        run("cc", "-ffp-contract=off", "-shared", "-fPIC", workload.source, "-lm", "-o", library)
        expected = Heap(workload).run_on_host(library)
        self.compile_with_gpujit(workload, self.processor)
        ours = self._measure("gpujit", workload, expected)
        self._compile_with_clang(workload)
        return ours, self._measure("clang", workload, expected)
