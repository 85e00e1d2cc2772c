"""Sees that the benchmark measures a sound kernel, and refuses one that gives a wrong result.

$BUILD is the build folder.
"""

import os
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from measure import Bench, BenchError
from workloads import JAVA_KERNELS, all_workloads


class CompareTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.bench = Bench(Path(os.environ["BUILD"]), Path(folder.name), "gfx90a")
        self.saxpy = next(workload for workload in all_workloads() if workload.name == "saxpy")
        self.java = JAVA_KERNELS.read_text()

    def compile_java(self, text: str) -> None:
        source = self.bench.folder / "Kernels.java"
        source.write_text(text)
        self.bench.compile_java(source)

    def test_work_items_past_an_arrays_end_are_counted_as_deopts(self) -> None:
        self.compile_java(self.java.replace("a * x[i] + y[i]", "a * x[i] + y[i + 3]"))
        ours, theirs = self.bench.compare(self.saxpy)
        self.assertEqual((ours.deopts, theirs.deopts), (3, 0))

    def test_twice_the_work_is_twice_the_instructions(self) -> None:
        self.compile_java(self.java)
        whole = self.bench.compare(self.saxpy)
        half = self.bench.compare(replace(self.saxpy, items=self.saxpy.items // 2))
        self.assertGreater(min(measured.instructions for measured in half), 0)
        self.assertEqual(
            [measured.instructions for measured in whole],
            [2 * measured.instructions for measured in half],
        )

    def test_a_wrong_result_is_caught(self) -> None:
        self.compile_java(self.java.replace("a * x[i] + y[i]", "a * x[i] - y[i]"))
        with self.assertRaisesRegex(BenchError, "gpujit's code gives other results"):
            self.bench.compare(self.saxpy)


if __name__ == "__main__":
    unittest.main()
