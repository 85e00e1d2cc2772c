"""Checks that LLVM's wait-count and hazard passes find nothing to add to a listing.

The target is left at xnack "any", as in our code objects, so the passes also break up the clauses
of memory instructions that could not be replayed after a page fault. They may merge waits that are
side by side, so what is compared is the whole pause before each other instruction, and at the end
of each block. To pause for longer than LLVM would is no fault.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import llvm
import mir
from kernel import Finding, Kernel
from lift import Function, is_branch

PASSES = "si-insert-waitcnts,post-RA-hazard-rec"
PAUSE_MNEMONICS = ("s_nop", "s_waitcnt")


class Pause(NamedTuple):
    """Idle cycles, and how many operations of each kind may still be in flight afterwards."""

    wait_states: int = 0
    vmcnt: int = 63
    expcnt: int = 7
    lgkmcnt: int = 15

    def after_nop(self, immediate: int) -> "Pause":
        return self._replace(wait_states=self.wait_states + immediate + 1)

    def after_wait(self, immediate: int) -> "Pause":
        return self._replace(
            vmcnt=min(self.vmcnt, immediate & 0xF | (immediate >> 14 & 0x3) << 4),
            expcnt=min(self.expcnt, immediate >> 4 & 0x7),
            lgkmcnt=min(self.lgkmcnt, immediate >> 8 & 0xF),
        )

    def lacks(self, needed: "Pause") -> Iterator[str]:
        for counter in ("vmcnt", "expcnt", "lgkmcnt"):
            if getattr(needed, counter) < getattr(self, counter):
                yield f"s_waitcnt {counter}({getattr(needed, counter)})"
        if needed.wait_states > self.wait_states:
            yield f"s_nop {needed.wait_states - self.wait_states - 1}"


NO_PAUSE = Pause()


def _pauses(block: str) -> list[Pause]:
    """The pause before each instruction of a block of MIR, and then the one at its end."""
    pauses = [NO_PAUSE]
    for line in block.splitlines():
        opcode, _, operands = line.strip().partition(" ")
        if opcode == "S_NOP":
            pauses[-1] = pauses[-1].after_nop(int(operands))
        elif opcode == "S_WAITCNT":
            pauses[-1] = pauses[-1].after_wait(int(operands))
        elif opcode and not opcode.endswith(":"):
            pauses.append(NO_PAUSE)
    return pauses


def _blocks(body: str) -> list[str]:
    return re.split(r"^  bb\.\d+.*:$", body, flags=re.MULTILINE)[1:]


def _additions(kernel: Kernel, function: Function, before: str, after: str) -> Iterator[Finding]:
    for block, ours, theirs in zip(function.blocks, _blocks(before), _blocks(after), strict=True):
        lines = [line for line in block.lines if line.mnemonic not in PAUSE_MNEMONICS]
        places = [("before", line) for line in lines] + [("after", block.lines[-1])]
        given, needed = _pauses(ours), _pauses(theirs)
        if len(given) != len(needed):
            yield Finding(kernel, "LLVM adds an instruction to the block at", block.lines[0])
        elif given != needed:
            for (side, line), pause, need in zip(places, given, needed, strict=True):
                for addition in pause.lacks(need):
                    yield Finding(kernel, f"LLVM adds {addition} {side}", line)


def _run_passes(processor: str, bodies: list[str]) -> list[str]:
    source = "".join(
        f"---\nname: kernel{index}\nmachineFunctionInfo: {{isEntryFunction: true}}\n"
        f"body: |\n{body}\n...\n"
        for index, body in enumerate(bodies)
    )
    target = [f"-mtriple={llvm.TRIPLE}", f"-mcpu={processor}"]
    output = llvm.run("llc", "-x=mir", *target, f"-run-pass={PASSES}", "-o=-", source=source)
    return [part.partition("\n...")[0] for part in output.decode().split("\nbody:")[1:]]


def check_waits(kernels: Sequence[Kernel]) -> list[Finding]:
    processor = kernels[0].processor
    texts = (line.text for kernel in kernels for line in kernel.instructions if not is_branch(line))
    translations = mir.translate(processor, texts)
    functions = [Function(kernel, translations) for kernel in kernels]
    bodies = [function.body() for function in functions]
    findings: list[Finding] = []
    for kernel, function, before, after in zip(
        kernels, functions, bodies, _run_passes(processor, bodies), strict=True
    ):
        findings += _additions(kernel, function, before, after)
    return findings
