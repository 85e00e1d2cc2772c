"""Plants faults for tests/ptxas/assemble.py, which is $CHECK, to find with $PTXAS."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SKIPPED = 77


def module(line: str, directive: str = "") -> str:
    return (
        ".version 7.0\n.target sm_80\n.address_size 64\n\n"
        f".visible .entry kernel(.param .align 8 .b8 launch[48])\n{directive}"
        f"{{\n\t.reg .b32 %r<1>;\n\t{line};\n\tret;\n}}\n\0"
    )


def check(modules: list[str], *options: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(modules):
            Path(folder, f"{number}.co").write_text(text)
        command = [os.environ["CHECK"], os.environ["PTXAS"], folder, *options]
        return subprocess.run(command, capture_output=True, text=True, check=False)


GOOD = [module(f"mov.b32 %r0, {number}") for number in range(3)]


class CheckTest(unittest.TestCase):
    def test_passes_good_kernels_once_each(self) -> None:
        result = check([*GOOD, GOOD[0], "another target's code"])
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertIn("3 of 3 distinct kernels", result.stdout)

    def test_names_the_kernel_with_a_rare_fault_even_in_a_sample(self) -> None:
        result = check([*GOOD, module("add.rn.s32 %r0, %r0, 1")], "--one-in", "10")
        self.assertEqual(result.returncode, 1)
        self.assertIn("3.co", result.stdout)
        self.assertIn("2 of 4 distinct kernels", result.stdout)
        self.assertIn("; 1 faults", result.stdout)

    def test_takes_a_warning_for_a_fault(self) -> None:
        result = check([GOOD[0], module("mov.b32 %r0, 0", ".maxnreg 16\n")])
        self.assertEqual(result.returncode, 1)
        self.assertIn("register count", result.stdout)

    def test_fails_with_no_kernels(self) -> None:
        self.assertEqual(check([]).returncode, 1)


if __name__ == "__main__":
    if not Path(os.environ["PTXAS"]).exists() and "CI" not in os.environ:
        print("There is no ptxas: ./dev test installs it")
        sys.exit(SKIPPED)
    unittest.main()
