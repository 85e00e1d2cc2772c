"""Lifts a listing to a function in LLVM's machine IR, with its control-flow graph."""

from dataclasses import dataclass, field

import llvm
from kernel import Kernel, Line
from mir import Instruction, write_instruction

BRANCH_BYTES = 4
_BRANCHES = ("s_branch ", "s_cbranch_")
_NO_FALL_THROUGH = ("s_branch ", "s_setpc_b64 ", "s_endpgm")
_FAR_JUMP = ["s_getpc_b64", "s_add_u32", "s_addc_u32", "s_setpc_b64"]


@dataclass
class Block:
    address: int
    lines: list[Line] = field(default_factory=list)


def is_branch(line: Line) -> bool:
    return line.text.startswith(_BRANCHES)


class Function:
    """`translations` must have every instruction of the kernel but its branches."""

    def __init__(self, kernel: Kernel, translations: dict[str, Instruction]) -> None:
        self._translations = translations
        self._labels: dict[str, int] = {}
        self.blocks = [Block(0)]
        address = 0
        for line in kernel.lines:
            last = self.blocks[-1].lines
            if last and (line.is_label or last[-1].text.startswith(_BRANCHES + _NO_FALL_THROUGH)):
                self.blocks.append(Block(address))
            if line.is_label:
                self._labels[line.text.removesuffix(":")] = len(self.blocks) - 1
            else:
                self.blocks[-1].lines.append(line)
                address += self._size(line)

    def _size(self, line: Line) -> int:
        return BRANCH_BYTES if is_branch(line) else self._translations[line.text].size

    def _branch_target(self, branch: Line) -> int:
        label = branch.text.split()[1]
        if label not in self._labels:
            raise llvm.RefusedError(f"no label {label}")
        return self._labels[label]

    def _far_jump_target(self, block: Block) -> int:
        """The jump adds a distance, in two halves, to the address that follows s_getpc_b64."""
        jump = block.lines[-len(_FAR_JUMP) :]
        if [line.mnemonic for line in jump] != _FAR_JUMP:
            raise llvm.RefusedError(f"cannot tell where line {jump[-1].number} jumps to")
        origin = block.address + sum(map(self._size, block.lines[: 1 - len(_FAR_JUMP)]))
        low, high = (int(line.text.split()[-1], 0) % 2**32 for line in jump[1:3])
        address = (origin + (high << 32 | low)) % 2**64
        for index, candidate in enumerate(self.blocks):
            if candidate.address == address:
                return index
        raise llvm.RefusedError(f"line {jump[-1].number} does not jump to the start of a block")

    def _successors(self, index: int) -> set[int]:
        block = self.blocks[index]
        last = block.lines[-1] if block.lines else None
        successors = set()
        if last and is_branch(last):
            successors.add(self._branch_target(last))
        if last and last.mnemonic == "s_setpc_b64":
            successors.add(self._far_jump_target(block))
        if not last or not last.text.startswith(_NO_FALL_THROUGH):
            successors.add(index + 1)
        if len(self.blocks) in successors:
            raise llvm.RefusedError("control runs off the end of the listing")
        return successors

    def _instruction(self, line: Line) -> str:
        if is_branch(line):
            return write_instruction(line.mnemonic.upper(), [f"%bb.{self._branch_target(line)}"])
        return self._translations[line.text].mir

    def body(self) -> str:
        lines = []
        for index, block in enumerate(self.blocks):
            successors = ", ".join(f"%bb.{target}" for target in sorted(self._successors(index)))
            lines += [f"  bb.{index}:", f"    successors: {successors}"]
            lines += [f"    {self._instruction(line)}" for line in block.lines]
        return "\n".join(lines)
