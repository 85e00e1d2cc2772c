"""Plants faults in kernels, and sees that the oracles in tests/oracle catch each one.

The kernels are small listings, assembled by llvm-mc and wrapped by write_code_object, so the sound
ones test that function too. $WRAP is the program that calls it.
"""

import os
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

import check
import llvm
from elf import read_elf
from encoding import check_encoding
from kernel import Kernel, read_kernel
from metadata import check_metadata
from waits import check_waits

# A pause marked with processors is one that LLVM must miss on those.
EVERY_PAUSE = """\
    s_load_dwordx2 s[8:9], s[0:1], 0x0
    s_nop 0 // gfx90a gfx942: the next load overwrites this clause's address
    s_load_dwordx2 s[0:1], s[0:1], 0x8
    v_mov_b32_e32 v3, 0
    s_waitcnt lgkmcnt(0) // gfx90a gfx942
    v_mad_i64_i32 v[4:5], vcc, v0, 4, s[8:9]
    global_load_dword v1, v[4:5], off
    global_load_dword v2, v[4:5], off offset:4
    s_waitcnt vmcnt(1) // gfx90a gfx942
    v_rcp_f32_e64 v1, v1
    s_nop 0 // gfx942: after a transcendental
    v_div_scale_f32 v1, vcc, v1, v1, v3
    s_nop 3 // gfx90a gfx942
    v_div_fmas_f32 v1, v1, v1, v3
    s_nop 0 // gfx942: before a lane is read
    v_readfirstlane_b32 s10, v1
    s_nop 4 // gfx90a gfx942: memory reads a vector instruction's scalar result
    scratch_store_dword off, v1, s10
    v_cmp_lt_i32_e64 s[12:13], v0, 7
    s_nop 1 // gfx942: and so does a vector instruction
    v_cndmask_b32_e64 v3, v3, v0, s[12:13]
    s_waitcnt vmcnt(1) // gfx90a gfx942: a load's register is overwritten
    v_mov_b32_e32 v2, 0
.Lloop:
    s_waitcnt vmcnt(0) // gfx90a gfx942: for the load of the iteration before
    v_add_u32_e64 v3, v3, v2
    global_load_dword v2, v[4:5], off
    s_cmp_eq_u32 s2, 0
    s_cbranch_scc0 .Lloop
    s_getpc_b64 s[6:7]
    s_add_u32 s6, s6, 16
    s_addc_u32 s7, s7, 0
    s_setpc_b64 s[6:7]
    s_endpgm
.Lfar:
    s_waitcnt vmcnt(0) // gfx90a gfx942: for a load before the far jump
    global_store_dword v[4:5], v2, off
    s_endpgm
"""
SMALL = "    v_mov_b32_e32 v9, s20\n    s_endpgm\n"
PROCESSORS = ("gfx90a", "gfx942")


class OracleTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, listing: str, code: bytes) -> Kernel:
        path = self.folder / f"{len(list(self.folder.glob('*.s')))}.s"
        path.write_text(listing)
        path.with_suffix(".co").write_bytes(code)
        return read_kernel(path)

    @staticmethod
    def wrap(
        listing: str,
        processor: str = "gfx90a",
        vectors: int = 10,
        scalars: int = 21,
        scratch_bytes: int = 16,
    ) -> bytes:
        assembled = read_elf(llvm.assemble(processor, listing, "-filetype=obj"))
        return subprocess.run(
            [os.environ["WRAP"], processor, str(vectors), str(scalars), str(scratch_bytes)],
            input=assembled.sections[".text"].contents,
            stdout=subprocess.PIPE,
            check=True,
        ).stdout

    def assert_caught(self, oracle: llvm.Check, cases: Sequence[tuple[Kernel, str]]) -> None:
        """Checks the kernels as one batch. Each must get a finding that contains its text."""
        findings = llvm.check_batch(oracle, [kernel for kernel, _ in cases])
        for kernel, expected in cases:
            with self.subTest(expected, processor=kernel.processor):
                own = [str(finding) for finding in findings if finding.kernel is kernel]
                self.assertIn(expected, "\n".join(own))

    def run_check(self, *options: str | Path) -> tuple[int, str]:
        result = subprocess.run(
            [sys.executable, "-B", check.__file__, self.folder, *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        return result.returncode, result.stdout


def flip(code: bytes, section: str, offset: int, bits: int) -> bytes:
    """In our code objects an address is also an offset in the file."""
    changed = bytearray(code)
    changed[read_elf(code).sections[section].address + offset] ^= bits
    return bytes(changed)


class EncodingTest(OracleTest):
    def test_a_changed_byte_is_caught(self) -> None:
        code = self.wrap(SMALL)
        last = len(read_elf(code).sections[".text"].contents) - 1
        self.assert_caught(
            check_encoding,
            [
                (self.write(SMALL, flip(code, ".text", 0, 1)), ".text+0x0 is 0x7e120215"),
                (self.write(SMALL, flip(code, ".text", last, 1)), f".text+{last - 3:#x}"),
            ],
        )

    def test_an_illegal_instruction_hides_no_other_kernel(self) -> None:
        code = self.wrap(SMALL)
        self.assert_caught(
            check_encoding,
            [
                (self.write("v_add_f64 v[1:2], 0, 0", code), "64 bit aligned"),
                (self.write("v_add_f32_e64 v0, s0, s1", code), "constant bus"),
                (self.write(SMALL.replace("v9", "v8"), code), "llvm-mc gives 0x7e100214"),
            ],
        )


class MetadataTest(OracleTest):
    def test_sound_code_objects_pass_at_the_edges_of_granules(self) -> None:
        for processor in PROCESSORS:
            kernels = [
                self.write("s_endpgm", self.wrap("s_endpgm", processor, *sizes))
                for sizes in ((0, 0, 0), (0, 0, 4), (8, 10, 4), (9, 11, 4), (256, 102, 4096))
            ]
            self.assertEqual([str(finding) for finding in check_metadata(kernels)], [])

    def test_what_the_listing_needs_must_be_declared(self) -> None:
        pair = "v_lshlrev_b64 v[10:11], 1, s[20:21]"
        spill = "scratch_store_dword off, v0, s0"
        self.assert_caught(
            check_metadata,
            [
                (self.write(SMALL, self.wrap(SMALL, vectors=9)), "vgpr_count is 9"),
                (self.write(SMALL, self.wrap(SMALL, scalars=20)), "sgpr_count is 26"),
                (self.write(pair, self.wrap(pair, vectors=11, scalars=22)), "needs 12"),
                (self.write(spill, self.wrap(spill, scratch_bytes=0)), "uses scratch"),
            ],
        )

    def test_a_changed_descriptor_is_caught(self) -> None:
        code = self.wrap(SMALL)
        faults = (
            (4, 0x10, "private_segment_fixed_size is 0, not 16"),
            (8, 0x10, "kernarg_size"),
            (17, 0x01, "entry is not the start"),
            (44, 0x01, "accum_offset"),
            (48, 0x01, "next_free_vgpr is 8, not 16"),
            (48, 0x40, "next_free_sgpr"),
            (50, 0x03, "float_denorm_mode_32 is 0"),
            (50, 0x0C, "float_denorm_mode_16_64 is 0"),
            (50, 0x80, "ieee_mode is 0"),
            (52, 0x01, "wavefront_offset is 0"),
            (52, 0x02, "user_sgpr_count is 5"),
            (53, 0x01, "workgroup_id_y is 0"),
            (56, 0x02, "dispatch_ptr is 1"),
        )
        self.assert_caught(
            check_metadata,
            [(self.write(SMALL, flip(code, ".rodata", *fault)), text) for *fault, text in faults],
        )

    def test_changed_metadata_is_caught(self) -> None:
        code = self.wrap(SMALL)
        for old, new, expected in (
            (b".wavefront_size", b".wavefront_sign", "the metadata is invalid"),
            (b"--gfx90a", b"--gfx908", "target is amdgcn-amd-amdhsa--gfx908"),
            (b"\x3f\x05\x00\x00", b"\x3f\x06\x00\x00", "xnack"),
        ):
            kernel = self.write(SMALL, code.replace(old, new, 1))
            self.assert_caught(check_metadata, [(kernel, expected)])


class WaitsTest(OracleTest):
    def test_each_deleted_pause_is_caught_where_it_is_needed(self) -> None:
        lines = EVERY_PAUSE.splitlines(keepends=True)
        for processor in PROCESSORS:
            code = self.wrap(EVERY_PAUSE, processor)
            needed, spare = [], []
            for index, line in enumerate(lines):
                pause, _, processors = line.strip().partition(" // ")
                if processors:
                    kernel = self.write("".join(lines[:index] + lines[index + 1 :]), code)
                    if processor in processors:
                        needed.append((kernel, f"LLVM adds {pause}"))
                    else:
                        spare.append(kernel)
            self.assert_caught(check_waits, needed)
            findings = check_waits([*spare, self.write(EVERY_PAUSE, code)])
            self.assertEqual([str(finding) for finding in findings], [])

    def test_a_weakened_pause_is_caught(self) -> None:
        code = self.wrap(EVERY_PAUSE)
        self.assert_caught(
            check_waits,
            [
                (self.write(EVERY_PAUSE.replace(old, new), code), expected)
                for old, new, expected in (
                    ("vmcnt(1)", "vmcnt(2)", "adds s_waitcnt vmcnt(1) before: v_rcp_f32"),
                    ("s_nop 4", "s_nop 3", "adds s_nop 0 before: scratch_store_dword"),
                )
            ],
        )

    def test_what_cannot_be_lifted_does_not_pass(self) -> None:
        code = self.wrap(SMALL)
        for listing, expected in (
            ("s_setpc_b64 s[0:1]", "cannot tell where"),
            ("s_branch .Lnowhere", "no label"),
            ("s_mov_b32 s0, 0", "runs off the end"),
            ("ds_read_b32 v0, v1\ns_endpgm", "llc: "),
        ):
            self.assert_caught(check_waits, [(self.write(listing, code), expected)])


class ProgramTest(OracleTest):
    def test_repeats_and_other_targets_are_left_out(self) -> None:
        for processor in PROCESSORS:
            code = self.wrap(EVERY_PAUSE, processor)
            self.write(f"// first\n{EVERY_PAUSE}", code)
            self.write(f"// second\n{EVERY_PAUSE}", code)
        (self.folder / "cpu.s").write_text("ret\n")
        (self.folder / "cpu.co").write_bytes(b"\xc3")
        status, output = self.run_check()
        self.assertIn("5 listings; distinct kernels: 1 for gfx90a, 1 for gfx942", output)
        self.assertEqual(status, 0, output)

    def test_each_oracle_is_consulted(self) -> None:
        listing = "// Some.kernel\nglobal_load_dword v1, v[2:3], off\nv_mov_b32 v0, v1\ns_endpgm\n"
        self.write(listing, flip(self.wrap(listing, vectors=1), ".text", 0, 1))
        status, output = self.run_check()
        self.assertEqual(status, 1)
        self.assertIn("llvm-mc gives", output)
        self.assertIn("vgpr_count is 1", output)
        self.assertIn("0.s:3: Some.kernel on gfx90a: LLVM adds s_waitcnt vmcnt(0)", output)

    def test_an_empty_folder_fails(self) -> None:
        self.assertEqual(self.run_check()[0], 1)

    def test_mnemonics_that_never_ran_are_listed(self) -> None:
        self.write(SMALL, self.wrap(SMALL))
        counts = self.folder / "counts"
        counts.write_text("s_endpgm 3\nv_mov_b32 0\n")
        status, output = self.run_check("--counts", counts, "--require-executed")
        self.assertIn("1 of 2 mnemonics never executed v_mov_b32_e32", output)
        self.assertEqual(status, 1)
        counts.write_text("s_endpgm 3\nv_mov_b32 1\n")
        self.assertEqual(self.run_check("--counts", counts, "--require-executed")[0], 0)


if __name__ == "__main__":
    unittest.main()
