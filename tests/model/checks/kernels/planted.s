// Kernels that each break one rule. They have 8 vector registers, 16 scalar ones with the special
// ones, and 16 bytes of scratch. The body starts with the output's address in s[6:7], the input's in
// s[8:9], and the lane's offset in v1.

.macro describe name, denormals, scratch, more
    .rodata
    .p2align 6
    .amdhsa_kernel \name
        .amdhsa_user_sgpr_kernarg_segment_ptr 1
        .amdhsa_next_free_vgpr 8
        .amdhsa_next_free_sgpr 10
        .amdhsa_accum_offset 8
        .amdhsa_private_segment_fixed_size 16
        .amdhsa_float_denorm_mode_32 \denormals
        .amdhsa_\scratch 1
        \more
    .end_amdhsa_kernel
.endm

.macro kernel name, denormals=3, skew=0
    .if IS_GFX942
        describe \name, \denormals, enable_private_segment
    .else
        describe \name, \denormals, system_sgpr_private_segment_wavefront_offset, ".amdhsa_user_sgpr_flat_scratch_init 1"
    .endif
    .text
    .protected \name
    .globl \name
    .type \name, @function
    .p2align 8
    .skip \skew
\name:
    s_load_dwordx2 s[6:7], s[0:1], 0
    s_load_dwordx2 s[8:9], s[0:1], 8
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
.endm

.macro set_up_scratch
    .if !IS_GFX942
        s_add_u32 flat_scratch_lo, s2, s5
        s_addc_u32 flat_scratch_hi, s3, 0
    .endif
    s_mov_b32 s0, 0
.endm

// This one goes to the edge of every rule, and breaks none.
kernel lawful
    set_up_scratch
    global_load_dword v2, v1, s[8:9]
    global_load_dword v3, v1, s[8:9]
    s_waitcnt vmcnt(1)
    scratch_store_dword off, v2, s0 offset:12
    scratch_store_dword off, v6, s0
    scratch_load_dword v7, off, s0 offset:12
    s_waitcnt vmcnt(0)
    v_mov_b32 v4, s6
    s_nop 0
    v_readfirstlane_b32 s6, v4
    s_nop 4
    global_store_dword v1, v7, s[6:7]
    s_endpgm

kernel flushing, denormals=0
    global_load_dword v2, v1, s[8:9]
    s_waitcnt vmcnt(0)
    v_mul_f32 v2, 2.0, v2
    global_store_dword v1, v2, s[6:7]
    s_endpgm

kernel short_wait
    global_load_dword v2, v1, s[8:9]
    global_load_dword v3, v1, s[8:9]
    s_waitcnt vmcnt(1)
    v_add_u32 v4, v2, v3
    s_endpgm

kernel overwritten_load
    global_load_dword v2, v1, s[8:9]
    v_mov_b32 v2, 0
    s_endpgm

kernel counted_scalar_wait
    s_load_dword s2, s[8:9], 0
    s_load_dword s3, s[8:9], 4
    s_waitcnt lgkmcnt(1)
    s_add_u32 s2, s2, 1
    s_endpgm

kernel unwritten_lane
    s_mov_b64 exec, 7
    v_mov_b32 v2, 0
    s_mov_b64 exec, -1
    v_add_u32 v3, v2, v2
    s_endpgm

kernel unwritten_scalar
    s_or_b32 s2, m0, 1
    s_add_u32 s2, s2, 1
    s_endpgm

kernel unwritten_condition
    s_cbranch_scc1 0
    s_endpgm

kernel unwritten_scratch
    set_up_scratch
    scratch_load_dword v2, off, s0
    s_waitcnt vmcnt(0)
    v_mov_b32 v3, v2
    global_store_dword v1, v3, s[6:7]
    s_endpgm

kernel vector_beyond
    v_mov_b32 v8, 0
    s_endpgm

kernel scalar_beyond
    s_mov_b32 s10, 0
    s_endpgm

kernel scratch_beyond
    set_up_scratch
    scratch_store_dword off, v1, s0 offset:13
    s_endpgm

kernel scratch_without_offset
    s_mov_b32 s0, 0
    s_mov_b64 flat_scratch, s[2:3]
    scratch_store_dword off, v1, s0
    s_endpgm

kernel overrun
    global_store_dword v1, v1, s[6:7] offset:1
    s_endpgm

kernel underrun
    global_load_dword v2, v1, s[8:9] offset:-4
    s_endpgm

kernel misaligned_scalar_load
    s_add_u32 s8, s8, 2
    s_load_dword s2, s[8:9], 0
    s_endpgm

kernel misaligned_atomic
    global_atomic_add v1, v1, s[6:7] offset:2
    s_endpgm

kernel misaligned_entry, skew=4
    s_endpgm

kernel scalar_load_of_written
    global_store_dword v1, v1, s[6:7]
    s_waitcnt vmcnt(0)
    s_load_dword s2, s[6:7], 8
    s_endpgm

kernel cached_poll
.Lpoll:
    s_load_dword s2, s[8:9], 0
    s_waitcnt lgkmcnt(0)
    s_branch .Lpoll

kernel address_hazard
    v_mov_b32 v4, s6
    s_nop 0
    v_readfirstlane_b32 s6, v4
    s_nop 3
    global_store_dword v1, v1, s[6:7]
    s_endpgm

kernel lane_number_hazard
    s_nop 0
    v_readfirstlane_b32 s2, v1
    s_nop 2
    v_readlane_b32 s3, v1, s2
    s_endpgm

kernel division_hazard
    v_div_scale_f32 v2, vcc, v1, v1, v1
    s_nop 2
    v_div_fmas_f32 v2, v1, v1, v1
    s_endpgm

kernel store_hazard
    v_mov_b32 v2, 0
    global_load_dwordx4 v[4:7], v2, s[8:9]
    s_waitcnt vmcnt(0)
    global_store_dwordx4 v2, v[4:7], s[6:7]
    v_mov_b32 v5, 0
    s_endpgm

// The next three are hazards only on gfx942.
kernel carry_hazard
    v_add_co_u32 v2, vcc, v1, v1
    s_nop 0
    v_addc_co_u32 v3, vcc, v1, v1, vcc
    s_endpgm

kernel transcendental_hazard
    v_rcp_f32 v2, v1
    v_add_f32 v2, v2, v2
    s_endpgm

kernel lane_read_hazard
    v_mov_b32 v2, 0
    v_readfirstlane_b32 s2, v2
    s_endpgm

// The assembler refuses the next two.
kernel odd_pair
    .long 0xd28f0003, 0x00020080 // v_lshlrev_b64 v[3:4], 0, v[0:1]
    s_endpgm

kernel two_scalars
    .long 0xd1340002, 0x00000e06 // v_add_u32_e64 v2, s6, s7
    s_endpgm

kernel undecodable
    .long 0xffffffff, 0xffffffff

kernel unimplemented
    ds_write_b32 v1, v1
    s_endpgm

kernel wild_jump
    s_setpc_b64 s[6:7]
