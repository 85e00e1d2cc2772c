"""Measures how the compiler's time and memory grow when a method is made ten times larger."""

import json
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from session import BenchError, Session, output_of, progress, verdict

GROWTH = 10
MOST_RATIO = 15
TARGETS = ("x86-avx2", "gfx942")


def straight_line(size: int) -> str:
    return "\n".join(f"x = x * {2 * k + 3} + (x >>> {k % 13 + 1});" for k in range(size))


def else_if_chain(size: int) -> str:
    return "\nelse ".join(f"if (x < {7 * k}) x = x * {2 * k + 3} + i;" for k in range(size))


def loops_in_a_row(size: int) -> str:
    return "\n".join(
        f"for (int k = 0; k < n; k++) x = x * {2 * k + 3} + a[k];" for k in range(size)
    )


def loop_nest(size: int) -> str:
    loops = (f"for (int k{k} = 0; k{k} < n; k{k}++) {{ x = x * 31 + a[k{k}];" for k in range(size))
    return "\n".join(loops) + "}" * size


def live_values(size: int) -> str:
    """The store may change what was loaded, so no load can move down to its use."""
    loads = [f"int v{k} = a[i + {k}];" for k in range(size)]
    return "\n".join([*loads, "a[x] = n;", *(f"x = x * 31 + v{k};" for k in range(size))])


def calls(size: int) -> str:
    return "\n".join(f"x = mix(x, {k});" for k in range(size))


# Each shape's statements, and the smaller size. A method has room for 64 KiB of bytecode.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "Straight line": (straight_line, 400),
    "Else-if chain": (else_if_chain, 100),
    "Loops in a row": (loops_in_a_row, 50),
    "Loop nest": (loop_nest, 10),
    "Live values": (live_values, 100),
    "Calls": (calls, 200),
}


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    mebibytes: float


def class_name(shape: Callable[[int], str], size: int) -> str:
    return f"{shape.__name__}_{size}"


def write_classes(folder: Path) -> None:
    """Each method has a class to itself, since the compiler reads a class whole."""
    folder.mkdir(exist_ok=True)
    methods = [(shape, size * times) for shape, size in SHAPES.values() for times in (1, GROWTH)]
    source = folder / "Shapes.java"
    source.write_text(
        "".join(
            f"class {class_name(shape, size)} {{\n"
            "static int mix(int x, int k) { return x > k ? x * 31 + k : x ^ k; }\n"
            "static void run(int[] a, int n, int i) {\n"
            f"int x = a[i];\n{shape(size)}\na[i] = x;\n}}\n}}\n"
            for shape, size in [(straight_line, 0), *methods]
        )
    )
    output_of("javac", "-J-Xss64m", source)  # it recurses down an else-if chain


def compile_once(session: Session, folder: Path, target: str, name: str) -> Cost:
    # A child of ours would start out with this process's peak.
    with tempfile.NamedTemporaryFile("r") as peak:
        figures = output_of(
            *("time", "--format=%M", "--output", peak.name, session.program("gpuctl"), "--json"),
            *("compile", "--class-path", folder, "--target", target, f"{name}.run"),
        )
        return Cost(json.loads(figures)["compile_us"] / 1000, int(peak.read()) / 1024)


def cost_of(session: Session, folder: Path, target: str, name: str) -> Cost:
    costs = [compile_once(session, folder, target, name) for _ in range(1 if session.quick else 5)]
    return Cost(
        statistics.median(cost.milliseconds for cost in costs),
        statistics.median(cost.mebibytes for cost in costs),
    )


def cells(small: Cost, large: Cost, empty: Cost) -> list[str]:
    """The program's own memory is taken off, since it would hide the growth."""
    less, more = small.mebibytes - empty.mebibytes, large.mebibytes - empty.mebibytes
    time_ratio = large.milliseconds / small.milliseconds
    memory_ratio = more / less if less > 0 else float("inf")
    return [
        f"{small.milliseconds:.1f} / {large.milliseconds:.1f}",
        f"{time_ratio:.1f}",
        f"{less:.1f} / {more:.1f}",
        f"{memory_ratio:.1f}",
        verdict(max(time_ratio, memory_ratio) <= MOST_RATIO),
    ]


def compile_scaling(session: Session) -> None:
    folder = session.folder / "shapes"
    write_classes(folder)
    heading = ["Shape", "Sizes", "Time, ms", "Ratio", "Memory, MiB", "Ratio"]
    for target in TARGETS:
        empty = cost_of(session, folder, target, class_name(straight_line, 0))
        rows = [[*heading, f"At most {MOST_RATIO}"]]
        for title, (shape, size) in SHAPES.items():
            names = [class_name(shape, size * times) for times in (1, GROWTH)]
            try:
                small, large = (cost_of(session, folder, target, name) for name in names)
                figures = cells(small, large, empty)
            except BenchError as refusal:
                progress(f"{title} for {target}: {refusal}")
                figures = ["", "", "", "", "not compiled"]
            rows.append([title, f"{size} / {size * GROWTH}", *figures])
        session.table(f"Compiling a method, and one {GROWTH} times larger, for `{target}`:", rows)
