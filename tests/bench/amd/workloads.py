"""The workloads of ../Workload.java, at sizes that suit an interpreter of GPU instructions."""

import ctypes
import itertools
import math
import struct
from array import array
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, TypeAlias

Array: TypeAlias = "array[Any]"
Argument: TypeAlias = "int | float | Array"

JAVA_KERNELS = Path(__file__).parent.parent / "Kernels.java"

# From compiler/heap.h: an array's header, and its class by Python's letter for the element.
HEADER = struct.Struct("<Ii8x")
ARRAY_CLASSES = {"i": 5, "f": 7, "d": 8}


@dataclass(frozen=True)
class Workload:
    method: str  # of Kernels.java
    items: int
    arguments: list[Argument]
    tolerance: float = 0  # none: the results must match bit for bit

    @property
    def name(self) -> str:
        return self.method.lower()

    @property
    def source(self) -> Path:
        return Path(__file__).parent / "kernels" / f"{self.name}.c"


class Heap:
    """A workload's arrays in a heap image, with its arguments as amd_dispatch takes them."""

    def __init__(self, workload: Workload) -> None:
        self._workload = workload
        self._elements: dict[int, int] = {}  # by argument, the offset of the first
        self.image = bytearray(HEADER.size)
        self.words: list[str] = []
        for index, argument in enumerate(workload.arguments):
            if isinstance(argument, array):
                self.words.append(f"@{len(self.image)}")
                self.image += HEADER.pack(ARRAY_CLASSES[argument.typecode], len(argument))
                self._elements[index] = len(self.image)
                self.image += argument.tobytes()
                self.image += bytes(-len(self.image) % HEADER.size)
            elif isinstance(argument, float):
                self.words.append(str(int.from_bytes(struct.pack("<f", argument), "little")))
            else:
                self.words.append(str(argument))

    def run_on_host(self, library_path: Path) -> bytes:
        """Returns the image as the C kernel in the library leaves it."""
        library = ctypes.CDLL(str(library_path))
        image = ctypes.create_string_buffer(bytes(self.image), len(self.image))
        arguments: list[object] = []
        for index, argument in enumerate(self._workload.arguments):
            if isinstance(argument, array):
                arguments.append(ctypes.byref(image, self._elements[index]))
            else:
                arguments.append(ctypes.c_float(argument) if type(argument) is float else argument)
        work_item = ctypes.c_int.in_dll(library, "host_work_item")
        for item in range(self._workload.items):
            work_item.value = item
            library.kernel(*arguments, self._workload.items)
        return image.raw

    def matches(self, image: bytes, expected: bytes) -> bool:
        """A tolerance is for workloads whose arrays all hold doubles."""
        tolerance = self._workload.tolerance
        if not tolerance:
            return image == expected
        return all(
            math.isclose(value, wanted, rel_tol=tolerance, abs_tol=tolerance)
            for value, wanted in zip(array("d", image), array("d", expected), strict=True)
        )


def all_workloads() -> list[Workload]:
    random = Random(1)

    def floats(count: int) -> Array:
        return array("f", (random.random() for _ in range(count)))

    def doubles(count: int, low: float, high: float) -> Array:
        return array("d", (random.uniform(low, high) for _ in range(count)))

    def zeros(letter: str, count: int) -> Array:
        return array(letter, [0] * count)

    length = 4096
    bodies = 256
    options = 1024
    side = 64
    cells = side * side
    streams = 256
    rows = 1024
    starts = array(
        "i", itertools.accumulate((random.randint(1, 48) for _ in range(rows)), initial=0)
    )
    columns = array("i", (random.randrange(rows) for _ in range(starts[-1])))
    state: list[Argument] = [floats(3 * bodies), floats(3 * bodies)]
    market: list[Argument] = [doubles(options, *span) for span in ((5, 30), (1, 100), (0.25, 10))]
    return [
        Workload("saxpy", length, [2.0, floats(length), floats(length), zeros("f", length)]),
        Workload("nbody", bodies, [*state, zeros("f", 3 * bodies), zeros("f", 3 * bodies)]),
        Workload("mandelbrot", cells, [side, zeros("i", cells)]),
        Workload("blackScholes", options, [*market, zeros("d", options)], tolerance=1e-12),
        Workload("matmul", cells, [side, floats(cells), floats(cells), zeros("f", cells)]),
        Workload("blur", cells, [side, floats(25), floats(cells), zeros("f", cells)]),
        Workload("monteCarlo", streams, [zeros("i", streams)]),
        Workload(
            "spmv", rows, [starts, columns, floats(starts[-1]), floats(rows), zeros("f", rows)]
        ),
    ]
