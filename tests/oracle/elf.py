"""Reads the sections of a little-endian, 64-bit ELF file."""

import struct
from dataclasses import dataclass

MAGIC = b"\x7fELF"

_HEADER = struct.Struct("<40xQI6xHHH")
_SECTION = struct.Struct("<I12xQQQ")


@dataclass(frozen=True)
class Section:
    address: int
    contents: bytes


@dataclass(frozen=True)
class Elf:
    flags: int
    sections: dict[str, Section]


def read_elf(file: bytes) -> Elf:
    """Raises ValueError if the file is cut short."""
    try:
        table, flags, stride, count, names_index = _HEADER.unpack_from(file)
        headers = [_SECTION.unpack_from(file, table + index * stride) for index in range(count)]
        _, _, names, _ = headers[names_index]
    except (struct.error, IndexError) as error:
        raise ValueError("not a whole ELF file") from error
    sections = {}
    for name, address, offset, size in headers:
        start = names + name
        sections[file[start : file.index(0, start)].decode()] = Section(
            address, file[offset : offset + size]
        )
    return Elf(flags, sections)
