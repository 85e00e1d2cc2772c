"""Translates single instructions into LLVM's machine IR.

`llvm-mc --show-inst` gives an instruction's opcode and operands in LLVM's own order. What it leaves
out is the name of the pseudo-opcode that LLVM's passes know, how many operands are results, and the
implicit operands. The rules here supply those. llc refuses an unknown name, a wrong count of
results and a missing implicit operand, so a gap in the rules is an error and never a silent pass.
"""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass

import llvm

VECTOR_REGISTERS = 256
SCALAR_REGISTERS = 102

# The first pattern that matches an opcode's start decides.
_RESULT_COUNTS = (
    (r"S_(NOP|WAITCNT|ENDPGM|SETPC|CMP|BITCMP|BRANCH|CBRANCH)|BUFFER_", 0),
    (r"(GLOBAL|SCRATCH)_STORE|GLOBAL_ATOMIC(?!.*_RTN)|V_CMP_.*_e32", 0),
    (r"V_(ADD_CO|SUB_CO|SUBREV_CO|ADDC|SUBB|SUBBREV)_U32_e64|V_DIV_SCALE|V_MAD_[IU]64", 2),
    (r"", 1),
)

# Every pattern that matches contributes. No wait or hazard turns on scc or on reading the mode, so
# those two are given more widely than they apply.
_IMPLICIT_OPERANDS = (
    (r"S_(?!LOAD|NOP|WAITCNT|ENDPGM|SETPC|BRANCH|CBRANCH)", "implicit-def $scc, implicit $scc"),
    (r"S_CBRANCH_SCC", "implicit $scc"),
    (r"S_\w+_SAVEEXEC", "implicit-def $exec, implicit $exec"),
    (r"V_(CMP_\w+|(ADD_CO|SUB_CO|SUBREV_CO|ADDC|SUBB|SUBBREV)_U32)_e32", "implicit-def $vcc"),
    (r"V_(CNDMASK_B32|(ADDC|SUBB|SUBBREV)_U32)_e32|V_DIV_FMAS|S_CBRANCH_VCC", "implicit $vcc"),
    (r"V_(?!READLANE|WRITELANE)", "implicit $mode, implicit $exec"),
    (r"BUFFER_|GLOBAL_|SCRATCH_|S_CBRANCH_EXEC", "implicit $exec"),
    (r"SCRATCH_", "implicit $flat_scr"),
)

# From the opcode of one processor's encoding to the pseudo-opcode, applied in turn.
_RENAMINGS = (
    (r"_(vi|gfx9|gfx90a|gfx940)$", ""),
    (r"^(V_(?:ADDC|SUBB|SUBBREV))_CO_", r"\1_"),
    (r"^(SCRATCH_\w+)_VE$", r"\1"),
    (r"^(V_(?!READLANE|READFIRSTLANE|WRITELANE|PK_)\w+)(?<!_e32)(?<!_e64)$", r"\1_e64"),
)

_OPERAND = re.compile(r"<MCOperand (\w+):([^>]*)>")


@dataclass(frozen=True)
class Parsed:
    """An instruction as llvm-mc sees it."""

    opcode: str
    operands: list[tuple[str, str]]  # each a kind and a value
    size: int


@dataclass(frozen=True)
class Instruction:
    mir: str
    size: int


def _parse(processor: str, texts: list[str]) -> list[Parsed]:
    output = llvm.assemble(processor, "\n".join(texts), "--show-inst", "--show-encoding").decode()
    parsed = []
    for part in output.split("; encoding: [")[1:]:
        encoding, _, description = part.partition("]")
        opcode = description.partition("<MCInst #")[2].split()[1].rstrip(">")
        parsed.append(Parsed(opcode, _OPERAND.findall(description), encoding.count(",") + 1))
    if len(parsed) != len(texts):
        raise llvm.RefusedError("a line of the listing is neither a label nor one instruction")
    return parsed


def _register_probes(processor: str) -> dict[str, str]:
    """For the MIR name of each register, an instruction that has it as its first operand."""
    probes = {name: f"s_mov_b64 {name}, 0" for name in ("vcc", "exec")}
    probes |= {
        name: f"s_mov_b32 {name}, 0" for name in ("vcc_lo", "vcc_hi", "exec_lo", "exec_hi", "m0")
    }
    if processor == "gfx90a":
        probes |= {f"flat_scr_{half}": f"s_mov_b32 flat_scratch_{half}, 0" for half in ("lo", "hi")}
    for file, count, widths, load in (
        ("v", VECTOR_REGISTERS, (1, 2, 3, 4), "global_load_dword{} {}, v[0:1], off"),
        ("s", SCALAR_REGISTERS, (1, 2, 4, 8, 16), "s_load_dword{} {}, s[0:1], 0"),
    ):
        for width in widths:
            alignment = min(width, 4 if file == "s" else 2)
            for first in range(0, count - width + 1, alignment):
                name = "_".join(f"{file}gpr{first + index}" for index in range(width))
                registers = f"{file}[{first}:{first + width - 1}]"
                probes[name] = load.format(f"x{width}" if width > 1 else "", registers)
    return probes


@functools.cache
def _register_names(processor: str) -> dict[str, str]:
    """By LLVM's number for the register, which is all that llvm-mc shows."""
    probes = _register_probes(processor)
    parsed = _parse(processor, list(probes.values()))
    return {probe.operands[0][1]: name for name, probe in zip(probes, parsed, strict=True)}


@functools.cache
def _template(encoded_opcode: str) -> tuple[str, int, list[str]]:
    """The pseudo-opcode, its count of results, and its implicit operands."""
    opcode = encoded_opcode
    for pattern, replacement in _RENAMINGS:
        opcode = re.sub(pattern, replacement, opcode)
    results = next(count for pattern, count in _RESULT_COUNTS if re.match(pattern, opcode))
    implicit = [operands for pattern, operands in _IMPLICIT_OPERANDS if re.match(pattern, opcode)]
    return opcode, results, implicit


def write_instruction(encoded_opcode: str, operands: list[str]) -> str:
    opcode, results, implicit = _template(encoded_opcode)
    assignment = f"{', '.join(operands[:results])} = " if results else ""
    return f"{assignment}{opcode} {', '.join(operands[results:] + implicit)}"


def translate(processor: str, texts: Iterable[str]) -> dict[str, Instruction]:
    """Takes instructions that name no label. Most recur, and each is translated once."""
    distinct = list(dict.fromkeys(texts))
    names = _register_names(processor)
    translations = {}
    for text, parsed in zip(distinct, _parse(processor, distinct), strict=True):
        if any(kind != "Imm" and value not in names for kind, value in parsed.operands):
            raise llvm.RefusedError(f"cannot lift an operand of: {text}")
        operands = [
            value if kind == "Imm" else f"${names[value]}" for kind, value in parsed.operands
        ]
        translations[text] = Instruction(write_instruction(parsed.opcode, operands), parsed.size)
    return translations
