"""Checks that the metadata, the descriptor and the listing tell the same story.

llvm-readelf verifies and prints the metadata, and llvm-objdump decodes the descriptor, so neither
is read through our own idea of its layout. The descriptor must also ask for the state at entry that
compiler/amdgcn/code_object.h promises.
"""

import re
import struct
from collections.abc import Iterator, Sequence

import llvm
from kernel import Finding, Kernel

Fields = dict[str, str]

DESCRIPTOR = "kernel.kd"
FEATURE_FLAGS = 0xF00
XNACK_AND_SRAMECC_ANY = 0x500
ENTRY_OFFSET = struct.Struct("<16xq")  # llvm-objdump does not print it
ENTRY_ALIGNMENT = 256
DESCRIPTOR_ALIGNMENT = 64
SETS_UP_FLAT_SCRATCH = {"gfx942"}

_METADATA_FIELD = re.compile(r"^(?:  [ -] |amdhsa)\.(\w+): +(\S+)$", re.MULTILINE)
_DESCRIPTOR_FIELD = re.compile(r"^\t\.amdhsa_(\w+) (\d+)$", re.MULTILINE)


def _split_by_file(output: bytes, heading: str, kernels: Sequence[Kernel]) -> list[str]:
    parts = re.split(heading, output.decode(errors="replace"))[1:]
    if len(parts) != len(kernels):
        raise llvm.RefusedError("the code object has no notes or no descriptor")
    return parts


def _read_metadata(kernels: Sequence[Kernel]) -> list[Fields]:
    output = llvm.run("llvm-readelf", "--notes", *(kernel.code_path for kernel in kernels))
    notes = _split_by_file(output, "Displaying notes found in", kernels)
    if any("Invalid AMDGPU Metadata" in note or "amdhsa.kernels" not in note for note in notes):
        raise llvm.RefusedError("llvm-readelf: the metadata is invalid")
    return [dict(_METADATA_FIELD.findall(note)) for note in notes]


def _read_descriptors(kernels: Sequence[Kernel]) -> list[Fields]:
    output = llvm.run(
        "llvm-objdump",
        f"--mcpu={kernels[0].processor}",
        "--disassemble-all",
        "--section=.rodata",
        *(kernel.code_path for kernel in kernels),
    )
    parts = _split_by_file(output, f"<{DESCRIPTOR}>:", kernels)
    if any(".end_amdhsa_kernel" not in part for part in parts):
        raise llvm.RefusedError("llvm-objdump: the descriptor is invalid")
    return [dict(_DESCRIPTOR_FIELD.findall(part)) for part in parts]


def _registers_named(kernel: Kernel, file: str) -> int:
    """One more than the highest register of the file, "s" or "v", in the listing."""
    listing = "\n".join(line.text for line in kernel.lines)
    numbers = set(re.findall(rf"\b{file}(?:\[\d+:)?(\d+)\b", listing))
    return max(map(int, numbers), default=-1) + 1


def _round_up(count: int, granule: int) -> int:
    return -(-count // granule) * granule


def _expected_descriptor(processor: str, metadata: Fields) -> dict[str, int]:
    """The fields that may be other than zero."""
    scratch_bytes = int(metadata["private_segment_fixed_size"])
    expected = {
        "group_segment_fixed_size": int(metadata["group_segment_fixed_size"]),
        "private_segment_fixed_size": scratch_bytes,
        "kernarg_size": int(metadata["kernarg_segment_size"]),
        "next_free_vgpr": _round_up(int(metadata["vgpr_count"]), 8),
        "accum_offset": _round_up(int(metadata["vgpr_count"]), 4),
        "next_free_sgpr": _round_up(int(metadata["sgpr_count"]), 8),
        "float_denorm_mode_32": 3,
        "float_denorm_mode_16_64": 3,
        "dx10_clamp": 1,
        "ieee_mode": 1,
        "user_sgpr_kernarg_segment_ptr": 1,
        "system_sgpr_workgroup_id_x": 1,
        "system_sgpr_workgroup_id_y": 1,
    }
    if scratch_bytes and processor in SETS_UP_FLAT_SCRATCH:
        expected["enable_private_segment"] = 1
    elif scratch_bytes:
        expected["user_sgpr_flat_scratch_init"] = 1
        expected["system_sgpr_private_segment_wavefront_offset"] = 1
    return expected


def _descriptor_faults(kernel: Kernel, metadata: Fields, descriptor: Fields) -> Iterator[str]:
    expected = _expected_descriptor(kernel.processor, metadata)
    for name in sorted(expected.keys() | descriptor.keys()):
        value, wanted = int(descriptor.get(name, 0)), expected.get(name, 0)
        if value != wanted:
            yield f"the descriptor's {name} is {value}, not {wanted}"

    # llvm-objdump omits the count of user registers as well: it is in COMPUTE_PGM_RSRC2.
    home, text = kernel.elf.sections[".rodata"], kernel.elf.sections[".text"]
    user_registers = home.contents[52] >> 1 & 0x1F
    wanted = 4 if "user_sgpr_flat_scratch_init" in expected else 2
    if user_registers != wanted:
        yield f"the descriptor's user_sgpr_count is {user_registers}, not {wanted}"
    if home.address + ENTRY_OFFSET.unpack_from(home.contents)[0] != text.address:
        yield "the descriptor's entry is not the start of .text"
    if home.address % DESCRIPTOR_ALIGNMENT or text.address % ENTRY_ALIGNMENT:
        yield "the descriptor or the entry is misaligned"


def _metadata_faults(kernel: Kernel, metadata: Fields) -> Iterator[str]:
    expected = {
        "target": f"{llvm.TRIPLE}--{kernel.processor}",
        "symbol": DESCRIPTOR,
        "wavefront_size": "64",
    }
    for name, wanted in expected.items():
        if metadata.get(name) != wanted:
            yield f"the metadata's {name} is {metadata.get(name)}, not {wanted}"
    if kernel.elf.flags & FEATURE_FLAGS != XNACK_AND_SRAMECC_ANY:
        yield 'the ELF flags do not say "any" for xnack and sramecc'

    uses_scratch = any(line.text.startswith("scratch_") for line in kernel.lines)
    has_scratch = int(metadata["private_segment_fixed_size"]) > 0
    if uses_scratch and not has_scratch:
        yield "the listing uses scratch, but the kernel has none"

    # vcc, the xnack mask and flat scratch lie above the numbered registers.
    special = 6 if has_scratch or kernel.processor in SETS_UP_FLAT_SCRATCH else 4
    for name, needed in (
        ("vgpr_count", _registers_named(kernel, "v")),
        ("sgpr_count", _registers_named(kernel, "s") + special),
    ):
        if int(metadata[name]) < needed:
            yield f"the metadata's {name} is {metadata[name]}, but the listing needs {needed}"


def check_metadata(kernels: Sequence[Kernel]) -> list[Finding]:
    findings = []
    for kernel, metadata, descriptor in zip(
        kernels, _read_metadata(kernels), _read_descriptors(kernels), strict=True
    ):
        faults = [
            *_metadata_faults(kernel, metadata),
            *_descriptor_faults(kernel, metadata, descriptor),
        ]
        findings += [Finding(kernel, fault) for fault in faults]
    return findings
