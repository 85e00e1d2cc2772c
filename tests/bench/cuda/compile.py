#!/usr/bin/env python3
"""Compiles peers.cu to PTX with NVRTC, and has ptxas assemble the result. It needs no GPU."""

import argparse
import ctypes
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).with_name("peers.cu")
# A driver refuses PTX from a toolkit newer than itself, so these are from the first CUDA 12.
PACKAGES = ["nvidia-cuda-nvcc-cu12==12.0.140", "nvidia-cuda-nvrtc-cu12==12.0.140"]
# The last four give Java's rounding.
OPTIONS = [
    b"--gpu-architecture=compute_80",
    b"--std=c++17",
    b"--fmad=false",
    b"--prec-div=true",
    b"--prec-sqrt=true",
    b"--ftz=false",
]


def install_toolkit(folder: Path) -> Path:
    if not (folder / "nvidia").exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--root-user-action=ignore"]
        subprocess.run([*pip, "--target", str(folder), *PACKAGES], check=True)
    return folder / "nvidia"


def fetch_text(nvrtc: ctypes.CDLL, program: ctypes.c_void_p, what: str) -> str:
    size = ctypes.c_size_t()
    nvrtc[f"nvrtcGet{what}Size"](program, ctypes.byref(size))
    text = ctypes.create_string_buffer(size.value)
    nvrtc[f"nvrtcGet{what}"](program, text)
    return text.value.decode()


def compile_peers(libraries: Path) -> str:
    # NVRTC opens this by its bare name, which finds a library that is already loaded.
    ctypes.CDLL(str(next(libraries.glob("libnvrtc-builtins.so.*"))))
    nvrtc = ctypes.CDLL(str(libraries / "libnvrtc.so.12"))
    program = ctypes.c_void_p()
    options = (ctypes.c_char_p * len(OPTIONS))(*OPTIONS)
    status = nvrtc.nvrtcCreateProgram(
        ctypes.byref(program), SOURCE.read_bytes(), SOURCE.name.encode(), 0, None, None
    ) or nvrtc.nvrtcCompileProgram(program, len(OPTIONS), options)
    if status:
        sys.exit(f"NVRTC gave error {status}\n{fetch_text(nvrtc, program, 'ProgramLog')}")
    return fetch_text(nvrtc, program, "PTX")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to put peers.ptx, and NVIDIA's packages")
    folder = parser.parse_args().folder.resolve()
    nvidia = install_toolkit(folder / "toolkit")
    output = folder / "peers.ptx"
    output.write_text(compile_peers(nvidia / "cuda_nvrtc/lib"))
    ptxas = [f"{nvidia}/cuda_nvcc/bin/ptxas", "--gpu-name=sm_80", "--warning-as-error"]
    subprocess.run([*ptxas, "-o", "/dev/null", output], check=True)


if __name__ == "__main__":
    main()
