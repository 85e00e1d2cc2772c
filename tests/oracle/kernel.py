"""A kernel as the oracles see it: a listing, and the code object that claims to match it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from elf import Elf, read_elf

# By EF_AMDGPU_MACH, the low byte of the ELF flags.
PROCESSORS = {0x3F: "gfx90a", 0x4C: "gfx942"}
COMMENT = "//"


class Line(NamedTuple):
    """An instruction or a label, without its indentation."""

    number: int
    text: str

    @property
    def is_label(self) -> bool:
        return self.text.endswith(":")

    @property
    def mnemonic(self) -> str:
        return self.text.partition(" ")[0]


@dataclass(frozen=True)
class Kernel:
    listing_path: Path
    title: str  # from a comment on the first line
    lines: list[Line]
    code_path: Path
    elf: Elf
    processor: str

    @property
    def instructions(self) -> list[Line]:
        return [line for line in self.lines if not line.is_label]


@dataclass(frozen=True)
class Finding:
    kernel: Kernel
    message: str
    line: Line | None = None

    def __str__(self) -> str:
        kernel = self.kernel
        place = f"{kernel.listing_path}:{self.line.number}" if self.line else kernel.listing_path
        subject = f"{kernel.title} on {kernel.processor}" if kernel.title else kernel.processor
        quotation = f": {self.line.text}" if self.line else ""
        return f"{place}: {subject}: {self.message}{quotation}"


def code_path_of(listing_path: Path) -> Path:
    return listing_path.with_suffix(".co")


def read_kernel(listing_path: Path) -> Kernel:
    """Raises ValueError if the code object is not one of ours."""
    code_path = code_path_of(listing_path)
    try:
        elf = read_elf(code_path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{code_path}: {error}") from error
    processor = PROCESSORS.get(elf.flags & 0xFF)
    if not processor or not {".text", ".rodata"} <= elf.sections.keys():
        raise ValueError(f"{code_path}: not a kernel for {' or '.join(PROCESSORS.values())}")

    texts = listing_path.read_text().splitlines()
    title = texts[0].partition(COMMENT)[2].strip() if texts else ""
    lines = [
        Line(number, bare)
        for number, text in enumerate(texts, start=1)
        if (bare := text.partition(COMMENT)[0].strip())
    ]
    return Kernel(listing_path, title, lines, code_path, elf, processor)
