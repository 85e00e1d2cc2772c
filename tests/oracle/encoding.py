"""Checks that llvm-mc assembles a listing to exactly the code object's .text.

The assembler also refuses what the hardware cannot do, such as an odd register pair or a second
scalar source, where the disassembler would print it.
"""

from collections.abc import Sequence

import llvm
from elf import read_elf
from kernel import Finding, Kernel

# What clang puts after its own code on these processors: s_nop, for instruction prefetch to read.
PADDING = ".p2alignl 6, 0xbf800000\n.fill 256, 4, 0xbf800000\n"
WORD_BYTES = 4


def _section_source(index: int, kernel: Kernel) -> str:
    listing = "\n".join(line.text for line in kernel.lines).replace(".L", f".L{index}_")
    return f'.section .text.{index},"ax",@progbits\n{listing}\n{PADDING}'


def _difference(ours: bytes, theirs: bytes) -> str:
    for offset in range(0, min(len(ours), len(theirs)), WORD_BYTES):
        our_word, their_word = (
            int.from_bytes(code[offset : offset + WORD_BYTES], "little") for code in (ours, theirs)
        )
        if our_word != their_word:
            return f".text+{offset:#x} is {our_word:#010x}, but llvm-mc gives {their_word:#010x}"
    return f".text has {len(ours)} bytes, but llvm-mc gives {len(theirs)}"


def check_encoding(kernels: Sequence[Kernel]) -> list[Finding]:
    source = "".join(_section_source(index, kernel) for index, kernel in enumerate(kernels))
    assembled = read_elf(llvm.assemble(kernels[0].processor, source, "-filetype=obj"))
    findings = []
    for index, kernel in enumerate(kernels):
        ours = kernel.elf.sections[".text"].contents
        theirs = assembled.sections[f".text.{index}"].contents
        if ours != theirs:
            findings.append(Finding(kernel, _difference(ours, theirs)))
    return findings
