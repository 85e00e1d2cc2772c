"""What the parts of the benchmark share: where things are, how to start Java, and tables."""

import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent

Command = list[str | Path]


class BenchError(Exception):
    """A result is wrong, or a program did not do what the benchmark needs."""


@dataclass(frozen=True)
class Session:
    build: Path
    class_path: str
    quick: bool

    @property
    def folder(self) -> Path:
        return self.build / "bench"

    def java(self, *arguments: str) -> Command:
        return ["java", "-cp", self.class_path, f"-Dbench.quick={self.quick}", *arguments]

    def program(self, name: str) -> Path:
        return self.build / "bin" / name

    def show(self, text: str) -> None:
        """Prints a line of the results, and keeps it."""
        print(text, flush=True)
        with (self.folder / "results.md").open("a") as results:
            print(text, file=results)

    def relay(self, command: Command) -> None:
        """Runs a program whose output is results."""
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout
            for line in process.stdout:
                self.show(line.rstrip("\n"))
        if process.returncode:
            raise BenchError(f"{command[0]} exited with {process.returncode}")

    def table(self, caption: str, rows: Sequence[Sequence[str]]) -> None:
        """Shows Markdown that also lines up in a terminal. The first row is the heading."""
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = [
            "| " + " | ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) + " |"
            for row in rows
        ]
        rules = ["-" * (first + 2), *("-" * (width + 1) + ":" for width in widths)]
        lines.insert(1, "|" + "|".join(rules) + "|")
        self.show("\n".join(["", caption, "", *lines]))


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BenchError(f"{Path(command[0]).name} failed: {(done.stderr or done.stdout).strip()}")
    return done.stdout


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def verdict(met: bool) -> str:
    return "met" if met else "missed"
