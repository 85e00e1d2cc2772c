#!/usr/bin/env python3
"""Runs a static Java method of int arrays on gpujitd, and prints what came of it as JSON.

A whole client in one page, written from docs/protocol.md with the stock msgpack package.
It reads deopt records, skips any stack that comes with one, and leaves resuming them to a JVM.
"""

import argparse
import hashlib
import itertools
import json
import socket
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgpack  # type: ignore[import-not-found]

INT_ARRAY = 5
IMAGE_OFFSET = 64
UNIT = 16
HEADER = struct.Struct("<Ii8x")
RECORD = struct.Struct("<QII")
FORMATS = {"I": "<i", "J": "<q", "F": "<f", "D": "<d", "L": "<I"}


class Daemon:
    def __init__(self, path: str) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(path)
        # Names are in modified UTF-8, which need not be valid UTF-8.
        self.responses = msgpack.Unpacker(strict_map_key=False, unicode_errors="surrogateescape")
        self.ids = itertools.count()

    def call(self, method: str, params: dict[str, Any]) -> Any:
        self.socket.sendall(msgpack.packb([0, next(self.ids), method, [params]]))
        while (response := next(self.responses, None)) is None:
            self.responses.feed(self.socket.recv(1 << 16) or sys.exit("the daemon hung up"))
        _, _, error, result = response
        if error:
            sys.exit(f"{error['code']}: {error['message']}")
        return result


def compile_kernel(daemon: Daemon, folder: Path, owner: str, method: str, arrays: int) -> Any:
    classes: dict[str, bytes | None] = {}
    request = {
        "class": owner,
        "method": method,
        "descriptor": f"({'[I' * arrays}I)V",
        "dimensions": 1,
        "arguments": [[INT_ARRAY, index] for index in range(arrays)],
        "classes": classes,
    }
    while "missing" in (answer := daemon.call("compile", request)):
        for name in answer["missing"]:
            file = folder / f"{name}.class"
            classes[name] = None
            if file.is_file():
                daemon.call("class.put", {"bytes": file.read_bytes()})
                classes[name] = hashlib.sha256(file.read_bytes()).digest()
    if "declined" in answer:
        sys.exit(f"declined: {answer['declined']}")
    if answer["layout"]["needs_graph"]:
        sys.exit("the kernel uses objects, which this client cannot lay out")
    return answer


def read_records(daemon: Daemon, result: Any) -> Iterator[tuple[int, Any, tuple[int, ...]]]:
    """Yields each deoptimized work item, its site and its values."""
    page = result
    while page.get("records"):
        records, offset = page["records"], 0
        while offset < len(records):
            first, count, number = RECORD.unpack_from(records, offset)
            site = result["sites"][number]
            values = struct.unpack_from(f"<{site['values']}Q", records, offset + RECORD.size)
            offset += RECORD.size + 8 * len(values)
            offset += sum(values[-2:]) if site.get("has_stack") else 0
            yield from ((item, site, values) for item in range(first, first + count))
        page = daemon.call("records.read", {"run": result["run"]}) if page["more"] else {}


def read_slot(slot: Any, item: int, values: tuple[int, ...], references: list[int]) -> Any:
    if slot is None:
        return None
    letter, source, payload = slot
    if source in ("new", "object"):
        return source
    sources = {"argument": references, "item": (item, 0), "record": values}
    bits = payload if source == "constant" else sources[source][payload]
    (value,) = struct.unpack_from(FORMATS[letter], struct.pack("<Q", bits % (1 << 64)))
    return f"array {references.index(value)}" if letter == "L" and value in references else value


def run(daemon: Daemon, kernel: Any, width: int, arrays: list[list[int]]) -> dict[str, Any]:
    image, starts = b"", []
    for array in arrays:
        starts.append(len(image))
        image += HEADER.pack(INT_ARRAY, len(array)) + struct.pack(f"<{len(array)}i", *array)
        image += bytes(-len(image) % UNIT)
    references = [(IMAGE_OFFSET + start) // UNIT for start in starts]
    params = {"kernel": kernel["kernel"], "width": width, "arguments": references, "image": image}
    result = daemon.call("run", params)

    deopts = []
    for item, site, values in read_records(daemon, result):
        frames = [
            {
                part: [read_slot(slot, item, values, references) for slot in frame[part]]
                for part in ("locals", "stack")
            }
            for frame in site["frames"]
        ]
        deopts.append(
            {"item": item, "reason": site["reason"], "at": site["trace"][0], "frames": frames}
        )

    left = {deopt["item"] for deopt in deopts}
    for array, start, access in zip(arrays, starts, kernel["access"], strict=True):
        after = struct.unpack_from(f"<{len(array)}i", result.get("image", image), start + UNIT)
        for index, value in enumerate(after):
            if access == "write" or (access == "fill" and index < width and index not in left):
                array[index] = value
    return {"arrays": arrays, "deopts": deopts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("socket")
    parser.add_argument("folder", type=Path, help="of class files")
    parser.add_argument("kernel", help="such as demo.Kernels.add")
    parser.add_argument("width", type=int, help="how many work items")
    parser.add_argument("arrays", type=json.loads, nargs="*", help="each such as [1,2,3]")
    given = parser.parse_args()
    owner, _, method = given.kernel.replace(".", "/").rpartition("/")
    try:
        daemon = Daemon(given.socket)
    except OSError as error:
        sys.exit(f"cannot connect to {given.socket}: {error.strerror}")
    daemon.call("hello", {"version": 1})
    kernel = compile_kernel(daemon, given.folder, owner, method, len(given.arrays))
    print(json.dumps(run(daemon, kernel, given.width, given.arrays)))


if __name__ == "__main__":
    main()
