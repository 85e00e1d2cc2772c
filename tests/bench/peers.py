"""Builds the peers' programs, which PeerFiles.java describes, into a folder for each peer."""

import os
import shlex
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from session import HERE, BenchError, Session, output_of


def find_ispc(session: Session) -> Path:
    if on_path := shutil.which("ispc"):
        return Path(on_path)
    prefix = session.build / "ispc"
    if not (prefix / "bin/ispc").exists():
        if not shutil.which("micromamba"):
            raise BenchError("neither ispc nor micromamba, which would fetch it, is on PATH")
        channel = ("--override-channels", "--channel", "conda-forge")
        output_of("micromamba", "create", "--yes", "--prefix", prefix, *channel, "ispc")
    return prefix / "bin/ispc"


def build_ispc(feature: str, targets: list[str], session: Session, folder: Path) -> str:
    if feature not in Path("/proc/cpuinfo").read_text().split():
        raise BenchError(f"this processor has no {feature}")
    ispc = find_ispc(session)
    for target in targets:
        kernels = session.folder / f"{target}.o"
        output_of(
            *(ispc, "-O3", "--pic", f"--target={target}", "--opt=disable-fma", "--wno-perf"),
            *(HERE / "ispc/kernels.ispc", "-o", kernels),
        )
        output_of(
            *("gcc", "-O2", "-fopenmp", "-rdynamic", HERE / "ispc/peer.c", kernels),
            *("-lm", "-o", folder / target),
        )
    version = output_of(ispc, "--version").partition("), ")[2].split()[0]
    return f"ISPC {version} for {' and '.join(targets)}"


def build_aparapi(session: Session, folder: Path) -> str:
    if not Path("/etc/OpenCL/vendors/pocl.icd").exists():
        raise BenchError("PoCL is not installed (Debian: pocl-opencl-icd and ocl-icd-opencl-dev)")
    built = session.folder / "aparapi"
    shutil.rmtree(built, ignore_errors=True)
    pom = HERE.parent / "aparapi/pom.xml"
    goals = ("compiler:compile", "dependency:copy-dependencies")
    output_of("mvn", "--batch-mode", "--quiet", "-f", pom, f"-Dbench.folder={built}", *goals)
    class_path = shlex.quote(f"{built}/classes:{built}/jars/*")
    threads = len(os.sched_getaffinity(0))
    program = folder / "pocl"
    program.write_text(
        f"#!/bin/sh\nexport POCL_MAX_PTHREAD_COUNT={threads}\n"
        f'exec java -cp {class_path} AparapiPeer "$@"\n'
    )
    program.chmod(0o755)
    version = next(built.glob("jars/aparapi-[0-9]*.jar")).stem.removeprefix("aparapi-")
    return f"Aparapi {version} on PoCL"


# Each builds into a folder of its name, which Contender.java knows, and says what it built.
PEERS: dict[str, Callable[[Session, Path], str]] = {
    "ispc": partial(build_ispc, "avx2", ["avx2-i32x8", "avx2-i32x16"]),
    "ispc-avx512": partial(build_ispc, "avx512vl", ["avx512skx-i32x8", "avx512skx-i32x16"]),
    "aparapi": build_aparapi,
}


def build_peers(session: Session, names: list[str]) -> Path:
    folder = session.folder / "peers"
    shutil.rmtree(folder, ignore_errors=True)
    for name in names:
        (folder / name).mkdir(parents=True, exist_ok=True)
        try:
            session.show(f"Peer: {PEERS[name](session, folder / name)}.")
        except (BenchError, OSError) as absence:
            shutil.rmtree(folder / name)
            session.show(f"Skipped the peer {name}: {absence}.")
    return folder
