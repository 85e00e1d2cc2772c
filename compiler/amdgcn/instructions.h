/* The instructions that the targets use, which are encoded alike on gfx90a and gfx942. This one
 * table drives the encoder, the printer, operand legalisation, wait counts and hazards. */
#pragma once

#include "compiler/machine/machine.h"

typedef enum gcn_format {
    GCN_FORMAT_SOP1,
    GCN_FORMAT_SOP2,
    GCN_FORMAT_SOPC,
    GCN_FORMAT_SOPP,
    GCN_FORMAT_SMEM,
    GCN_FORMAT_VOP1,
    GCN_FORMAT_VOP3,
    GCN_FORMAT_CACHE,   /* a buffer instruction without operands */
    GCN_FORMAT_GLOBAL,  /* the address is a pair of vector registers */
    GCN_FORMAT_SCRATCH, /* the address is one scalar register */
} gcn_format;

typedef enum gcn_flag {
    BRANCHES = 1 << 0,
    WRITES_VCC = 1 << 1, /* has a second result, for which we always name vcc */
    READS_VCC = 1 << 2,
    READS_LANE = 1 << 3,
    TRANSCENDENTAL = 1 << 4,
    RETURNS_OLD = 1 << 5,
    FROM_HOST = 1 << 6,        /* goes past the caches */
    NEEDS_SCOPE_BITS = 1 << 7, /* is for only the processors that have them */
    LACKS_SCOPE_BITS = 1 << 8, /* and for only the others */
    TESTS_RESULT = 1 << 9,     /* sets SCC if its result, a mask, is not empty */
    COMMUTES = 1 << 10,
} gcn_flag;

/* Name, mnemonic, format, opcode, operands and flags. The operands are the result, a colon, and the
 * size in bytes of each source, with x for sixteen. The result is s or v for a scalar or a vector
 * register, a capital for more than one, or - for none. */
#define GCN_INSTRUCTIONS(X)                                                                        \
    X(S_MOV_B32, "s_mov_b32", SOP1, 0x000, "s:4", 0)                                               \
    X(S_MOV_B64, "s_mov_b64", SOP1, 0x001, "S:8", 0)                                               \
    X(S_NOT_B64, "s_not_b64", SOP1, 0x005, "S:8", TESTS_RESULT)                                    \
    X(S_BCNT1_I32_B32, "s_bcnt1_i32_b32", SOP1, 0x00c, "s:4", 0)                                   \
    X(S_GETPC_B64, "s_getpc_b64", SOP1, 0x01c, "S:", 0)                                            \
    X(S_SETPC_B64, "s_setpc_b64", SOP1, 0x01d, "-:8", 0)                                           \
    X(S_ADD_U32, "s_add_u32", SOP2, 0x000, "s:44", 0)                                              \
    X(S_SUB_U32, "s_sub_u32", SOP2, 0x001, "s:44", 0)                                              \
    X(S_ADDC_U32, "s_addc_u32", SOP2, 0x004, "s:44", 0)                                            \
    X(S_MIN_I32, "s_min_i32", SOP2, 0x006, "s:44", 0)                                              \
    X(S_MAX_I32, "s_max_i32", SOP2, 0x008, "s:44", 0)                                              \
    X(S_CSELECT_B32, "s_cselect_b32", SOP2, 0x00a, "s:44", 0)                                      \
    X(S_AND_B32, "s_and_b32", SOP2, 0x00c, "s:44", 0)                                              \
    X(S_OR_B32, "s_or_b32", SOP2, 0x00e, "s:44", 0)                                                \
    X(S_XOR_B32, "s_xor_b32", SOP2, 0x010, "s:44", 0)                                              \
    X(S_LSHL_B32, "s_lshl_b32", SOP2, 0x01c, "s:44", 0)                                            \
    X(S_LSHR_B32, "s_lshr_b32", SOP2, 0x01e, "s:44", 0)                                            \
    X(S_ASHR_I32, "s_ashr_i32", SOP2, 0x020, "s:44", 0)                                            \
    X(S_MUL_I32, "s_mul_i32", SOP2, 0x024, "s:44", 0)                                              \
    X(S_MUL_HI_U32, "s_mul_hi_u32", SOP2, 0x02c, "s:44", 0)                                        \
    X(S_MUL_HI_I32, "s_mul_hi_i32", SOP2, 0x02d, "s:44", 0)                                        \
    X(S_CSELECT_B64, "s_cselect_b64", SOP2, 0x00b, "S:88", 0)                                      \
    X(S_AND_B64, "s_and_b64", SOP2, 0x00d, "S:88", TESTS_RESULT)                                   \
    X(S_OR_B64, "s_or_b64", SOP2, 0x00f, "S:88", TESTS_RESULT)                                     \
    X(S_XOR_B64, "s_xor_b64", SOP2, 0x011, "S:88", TESTS_RESULT)                                   \
    X(S_ANDN2_B64, "s_andn2_b64", SOP2, 0x013, "S:88", TESTS_RESULT)                               \
    X(S_CMP_EQ_U32, "s_cmp_eq_u32", SOPC, 0x006, "-:44", 0)                                        \
    X(S_CMP_LT_I32, "s_cmp_lt_i32", SOPC, 0x004, "-:44", 0)                                        \
    X(S_CMP_LT_U32, "s_cmp_lt_u32", SOPC, 0x00a, "-:44", 0)                                        \
    X(S_CMP_LG_U64, "s_cmp_lg_u64", SOPC, 0x013, "-:88", 0)                                        \
    X(S_NOP, "s_nop", SOPP, 0x000, "-:", 0)                                                        \
    X(S_ENDPGM, "s_endpgm", SOPP, 0x001, "-:", 0)                                                  \
    X(S_BRANCH, "s_branch", SOPP, 0x002, "-:", BRANCHES)                                           \
    X(S_CBRANCH_SCC0, "s_cbranch_scc0", SOPP, 0x004, "-:", BRANCHES)                               \
    X(S_CBRANCH_SCC1, "s_cbranch_scc1", SOPP, 0x005, "-:", BRANCHES)                               \
    X(S_CBRANCH_VCCZ, "s_cbranch_vccz", SOPP, 0x006, "-:", BRANCHES)                               \
    X(S_CBRANCH_VCCNZ, "s_cbranch_vccnz", SOPP, 0x007, "-:", BRANCHES)                             \
    X(S_WAITCNT, "s_waitcnt", SOPP, 0x00c, "-:", 0)                                                \
    X(S_LOAD_DWORD, "s_load_dword", SMEM, 0x000, "s:8", 0)                                         \
    X(S_LOAD_DWORDX2, "s_load_dwordx2", SMEM, 0x001, "S:8", 0)                                     \
    X(S_LOAD_DWORDX4, "s_load_dwordx4", SMEM, 0x002, "S:8", 0)                                     \
    X(S_LOAD_DWORDX8, "s_load_dwordx8", SMEM, 0x003, "S:8", 0)                                     \
    X(S_LOAD_DWORDX16, "s_load_dwordx16", SMEM, 0x004, "S:8", 0)                                   \
    X(V_MOV_B32, "v_mov_b32_e32", VOP1, 0x001, "v:4", 0)                                           \
    X(V_READFIRSTLANE_B32, "v_readfirstlane_b32", VOP1, 0x002, "s:4", READS_LANE)                  \
    X(V_READLANE_B32, "v_readlane_b32", VOP3, 0x289, "s:44", READS_LANE)                           \
    X(V_WRITELANE_B32, "v_writelane_b32", VOP3, 0x28a, "v:44", 0)                                  \
    X(V_CNDMASK_B32, "v_cndmask_b32_e64", VOP3, 0x100, "v:448", 0)                                 \
    X(V_ADD_U32, "v_add_u32_e64", VOP3, 0x134, "v:44", COMMUTES)                                   \
    X(V_SUB_U32, "v_sub_u32_e64", VOP3, 0x135, "v:44", 0)                                          \
    X(V_MUL_LO_U32, "v_mul_lo_u32", VOP3, 0x285, "v:44", 0)                                        \
    X(V_MUL_I32_I24, "v_mul_i32_i24_e64", VOP3, 0x106, "v:44", COMMUTES)                           \
    X(V_MUL_HI_I32, "v_mul_hi_i32", VOP3, 0x287, "v:44", 0)                                        \
    X(V_MIN_I32, "v_min_i32_e64", VOP3, 0x10c, "v:44", COMMUTES)                                   \
    X(V_MAX_I32, "v_max_i32_e64", VOP3, 0x10d, "v:44", COMMUTES)                                   \
    X(V_AND_B32, "v_and_b32_e64", VOP3, 0x113, "v:44", COMMUTES)                                   \
    X(V_OR_B32, "v_or_b32_e64", VOP3, 0x114, "v:44", COMMUTES)                                     \
    X(V_XOR_B32, "v_xor_b32_e64", VOP3, 0x115, "v:44", COMMUTES)                                   \
    X(V_LSHLREV_B32, "v_lshlrev_b32_e64", VOP3, 0x112, "v:44", 0)                                  \
    X(V_LSHRREV_B32, "v_lshrrev_b32_e64", VOP3, 0x110, "v:44", 0)                                  \
    X(V_ASHRREV_I32, "v_ashrrev_i32_e64", VOP3, 0x111, "v:44", 0)                                  \
    X(V_ADD3_U32, "v_add3_u32", VOP3, 0x1ff, "v:444", 0)                                           \
    X(V_LSHL_ADD_U32, "v_lshl_add_u32", VOP3, 0x1fd, "v:444", 0)                                   \
    X(V_ADD_LSHL_U32, "v_add_lshl_u32", VOP3, 0x1fe, "v:444", 0)                                   \
    X(V_XAD_U32, "v_xad_u32", VOP3, 0x1f3, "v:444", 0)                                             \
    X(V_LSHL_OR_B32, "v_lshl_or_b32", VOP3, 0x200, "v:444", 0)                                     \
    X(V_AND_OR_B32, "v_and_or_b32", VOP3, 0x201, "v:444", 0)                                       \
    X(V_OR3_B32, "v_or3_b32", VOP3, 0x202, "v:444", 0)                                             \
    X(V_BFE_U32, "v_bfe_u32", VOP3, 0x1c8, "v:444", 0)                                             \
    X(V_BFE_I32, "v_bfe_i32", VOP3, 0x1c9, "v:444", 0)                                             \
    X(V_MAD_I32_I24, "v_mad_i32_i24", VOP3, 0x1c2, "v:444", 0)                                     \
    X(V_BCNT_U32_B32, "v_bcnt_u32_b32", VOP3, 0x28b, "v:44", 0)                                    \
    X(V_MBCNT_LO_U32_B32, "v_mbcnt_lo_u32_b32", VOP3, 0x28c, "v:44", 0)                            \
    X(V_MBCNT_HI_U32_B32, "v_mbcnt_hi_u32_b32", VOP3, 0x28d, "v:44", 0)                            \
    X(V_ADD_F32, "v_add_f32_e64", VOP3, 0x101, "v:44", COMMUTES)                                   \
    X(V_MUL_F32, "v_mul_f32_e64", VOP3, 0x105, "v:44", COMMUTES)                                   \
    X(V_MIN_F32, "v_min_f32_e64", VOP3, 0x10a, "v:44", COMMUTES)                                   \
    X(V_MAX_F32, "v_max_f32_e64", VOP3, 0x10b, "v:44", COMMUTES)                                   \
    X(V_ADD_CO_U32, "v_add_co_u32_e64", VOP3, 0x119, "v:44", WRITES_VCC)                           \
    X(V_SUB_CO_U32, "v_sub_co_u32_e64", VOP3, 0x11a, "v:44", WRITES_VCC)                           \
    X(V_ADDC_CO_U32, "v_addc_co_u32_e64", VOP3, 0x11c, "v:448", WRITES_VCC)                        \
    X(V_SUBB_CO_U32, "v_subb_co_u32_e64", VOP3, 0x11d, "v:448", WRITES_VCC)                        \
    X(V_MAD_U64_U32, "v_mad_u64_u32", VOP3, 0x1e8, "V:448", WRITES_VCC)                            \
    X(V_MAD_I64_I32, "v_mad_i64_i32", VOP3, 0x1e9, "V:448", WRITES_VCC)                            \
    X(V_LSHLREV_B64, "v_lshlrev_b64", VOP3, 0x28f, "V:48", 0)                                      \
    X(V_LSHRREV_B64, "v_lshrrev_b64", VOP3, 0x290, "V:48", 0)                                      \
    X(V_ASHRREV_I64, "v_ashrrev_i64", VOP3, 0x291, "V:48", 0)                                      \
    X(V_ADD_F64, "v_add_f64", VOP3, 0x280, "V:88", 0)                                              \
    X(V_MUL_F64, "v_mul_f64", VOP3, 0x281, "V:88", 0)                                              \
    X(V_MIN_F64, "v_min_f64", VOP3, 0x282, "V:88", 0)                                              \
    X(V_MAX_F64, "v_max_f64", VOP3, 0x283, "V:88", 0)                                              \
    X(V_FLOOR_F32, "v_floor_f32_e64", VOP3, 0x15f, "v:4", 0)                                       \
    X(V_FLOOR_F64, "v_floor_f64_e64", VOP3, 0x15a, "V:8", 0)                                       \
    X(V_CEIL_F32, "v_ceil_f32_e64", VOP3, 0x15d, "v:4", 0)                                         \
    X(V_CEIL_F64, "v_ceil_f64_e64", VOP3, 0x158, "V:8", 0)                                         \
    X(V_RNDNE_F32, "v_rndne_f32_e64", VOP3, 0x15e, "v:4", 0)                                       \
    X(V_RNDNE_F64, "v_rndne_f64_e64", VOP3, 0x159, "V:8", 0)                                       \
    X(V_RCP_F32, "v_rcp_f32_e64", VOP3, 0x162, "v:4", TRANSCENDENTAL)                              \
    X(V_RCP_F64, "v_rcp_f64_e64", VOP3, 0x165, "V:8", TRANSCENDENTAL)                              \
    X(V_SQRT_F32, "v_sqrt_f32_e64", VOP3, 0x167, "v:4", TRANSCENDENTAL)                            \
    X(V_RSQ_F64, "v_rsq_f64_e64", VOP3, 0x166, "V:8", TRANSCENDENTAL)                              \
    X(V_FMA_F32, "v_fma_f32", VOP3, 0x1cb, "v:444", 0)                                             \
    X(V_FMA_F64, "v_fma_f64", VOP3, 0x1cc, "V:888", 0)                                             \
    X(V_DIV_SCALE_F32, "v_div_scale_f32", VOP3, 0x1e0, "v:444", WRITES_VCC)                        \
    X(V_DIV_SCALE_F64, "v_div_scale_f64", VOP3, 0x1e1, "V:888", WRITES_VCC)                        \
    X(V_DIV_FMAS_F32, "v_div_fmas_f32", VOP3, 0x1e2, "v:444", READS_VCC)                           \
    X(V_DIV_FMAS_F64, "v_div_fmas_f64", VOP3, 0x1e3, "V:888", READS_VCC)                           \
    X(V_DIV_FIXUP_F32, "v_div_fixup_f32", VOP3, 0x1de, "v:444", 0)                                 \
    X(V_DIV_FIXUP_F64, "v_div_fixup_f64", VOP3, 0x1df, "V:888", 0)                                 \
    X(V_CVT_F32_I32, "v_cvt_f32_i32_e64", VOP3, 0x145, "v:4", 0)                                   \
    X(V_CVT_I32_F32, "v_cvt_i32_f32_e64", VOP3, 0x148, "v:4", 0)                                   \
    X(V_CVT_F64_I32, "v_cvt_f64_i32_e64", VOP3, 0x144, "V:4", 0)                                   \
    X(V_CVT_I32_F64, "v_cvt_i32_f64_e64", VOP3, 0x143, "v:8", 0)                                   \
    X(V_CVT_F64_F32, "v_cvt_f64_f32_e64", VOP3, 0x150, "V:4", 0)                                   \
    X(V_CVT_F32_F64, "v_cvt_f32_f64_e64", VOP3, 0x14f, "v:8", 0)                                   \
    X(V_CMP_EQ_U32, "v_cmp_eq_u32_e64", VOP3, 0x0ca, "S:44", 0)                                    \
    X(V_CMP_EQ_U64, "v_cmp_eq_u64_e64", VOP3, 0x0ea, "S:88", 0)                                    \
    X(V_CMP_LT_I32, "v_cmp_lt_i32_e64", VOP3, 0x0c1, "S:44", 0)                                    \
    X(V_CMP_LT_I64, "v_cmp_lt_i64_e64", VOP3, 0x0e1, "S:88", 0)                                    \
    X(V_CMP_LT_U32, "v_cmp_lt_u32_e64", VOP3, 0x0c9, "S:44", 0)                                    \
    X(V_CMP_LT_U64, "v_cmp_lt_u64_e64", VOP3, 0x0e9, "S:88", 0)                                    \
    X(V_CMP_EQ_F32, "v_cmp_eq_f32_e64", VOP3, 0x042, "S:44", 0)                                    \
    X(V_CMP_EQ_F64, "v_cmp_eq_f64_e64", VOP3, 0x062, "S:88", 0)                                    \
    X(V_CMP_LT_F32, "v_cmp_lt_f32_e64", VOP3, 0x041, "S:44", 0)                                    \
    X(V_CMP_LT_F64, "v_cmp_lt_f64_e64", VOP3, 0x061, "S:88", 0)                                    \
    X(V_CMP_LE_F32, "v_cmp_le_f32_e64", VOP3, 0x043, "S:44", 0)                                    \
    X(V_CMP_LE_F64, "v_cmp_le_f64_e64", VOP3, 0x063, "S:88", 0)                                    \
    X(V_CMP_NE_U32, "v_cmp_ne_u32_e64", VOP3, 0x0cd, "S:44", 0)                                    \
    X(V_CMP_NE_U64, "v_cmp_ne_u64_e64", VOP3, 0x0ed, "S:88", 0)                                    \
    X(V_CMP_GE_I32, "v_cmp_ge_i32_e64", VOP3, 0x0c6, "S:44", 0)                                    \
    X(V_CMP_GE_I64, "v_cmp_ge_i64_e64", VOP3, 0x0e6, "S:88", 0)                                    \
    X(V_CMP_GE_U32, "v_cmp_ge_u32_e64", VOP3, 0x0ce, "S:44", 0)                                    \
    X(V_CMP_GE_U64, "v_cmp_ge_u64_e64", VOP3, 0x0ee, "S:88", 0)                                    \
    X(V_CMP_NEQ_F32, "v_cmp_neq_f32_e64", VOP3, 0x04d, "S:44", 0)                                  \
    X(V_CMP_NEQ_F64, "v_cmp_neq_f64_e64", VOP3, 0x06d, "S:88", 0)                                  \
    X(V_CMP_NLT_F32, "v_cmp_nlt_f32_e64", VOP3, 0x04e, "S:44", 0)                                  \
    X(V_CMP_NLT_F64, "v_cmp_nlt_f64_e64", VOP3, 0x06e, "S:88", 0)                                  \
    X(V_CMP_NLE_F32, "v_cmp_nle_f32_e64", VOP3, 0x04c, "S:44", 0)                                  \
    X(V_CMP_NLE_F64, "v_cmp_nle_f64_e64", VOP3, 0x06c, "S:88", 0)                                  \
    X(V_CMP_O_F32, "v_cmp_o_f32_e64", VOP3, 0x047, "S:44", 0)                                      \
    X(V_CMP_O_F64, "v_cmp_o_f64_e64", VOP3, 0x067, "S:88", 0)                                      \
    X(BUFFER_WBINVL1_VOL, "buffer_wbinvl1_vol", CACHE, 0x03f, "-:", LACKS_SCOPE_BITS)              \
    X(BUFFER_WBL2, "buffer_wbl2", CACHE, 0x028, "-:", NEEDS_SCOPE_BITS)                            \
    X(BUFFER_INV, "buffer_inv", CACHE, 0x029, "-:", NEEDS_SCOPE_BITS)                              \
    X(GLOBAL_LOAD_SBYTE, "global_load_sbyte", GLOBAL, 0x011, "v:8", 0)                             \
    X(GLOBAL_LOAD_USHORT, "global_load_ushort", GLOBAL, 0x012, "v:8", 0)                           \
    X(GLOBAL_LOAD_SSHORT, "global_load_sshort", GLOBAL, 0x013, "v:8", 0)                           \
    X(GLOBAL_LOAD_DWORD, "global_load_dword", GLOBAL, 0x014, "v:8", 0)                             \
    X(GLOBAL_LOAD_DWORDX2, "global_load_dwordx2", GLOBAL, 0x015, "V:8", 0)                         \
    X(GLOBAL_STORE_BYTE, "global_store_byte", GLOBAL, 0x018, "-:84", 0)                            \
    X(GLOBAL_STORE_SHORT, "global_store_short", GLOBAL, 0x01a, "-:84", 0)                          \
    X(GLOBAL_STORE_DWORD, "global_store_dword", GLOBAL, 0x01c, "-:84", 0)                          \
    X(GLOBAL_STORE_DWORDX2, "global_store_dwordx2", GLOBAL, 0x01d, "-:88", 0)                      \
    X(GLOBAL_ATOMIC_ADD, "global_atomic_add", GLOBAL, 0x042, "v:84", RETURNS_OLD)                  \
    X(GLOBAL_ATOMIC_ADD_X2, "global_atomic_add_x2", GLOBAL, 0x062, "V:88", RETURNS_OLD)            \
    X(GLOBAL_ATOMIC_SWAP, "global_atomic_swap", GLOBAL, 0x040, "v:84", RETURNS_OLD)                \
    X(GLOBAL_ATOMIC_SWAP_X2, "global_atomic_swap_x2", GLOBAL, 0x060, "V:88", RETURNS_OLD)          \
    X(GLOBAL_ATOMIC_CMPSWAP, "global_atomic_cmpswap", GLOBAL, 0x041, "v:88", RETURNS_OLD)          \
    X(GLOBAL_ATOMIC_CMPSWAP_X2, "global_atomic_cmpswap_x2", GLOBAL, 0x061, "V:8x", RETURNS_OLD)    \
    X(GLOBAL_LOAD_FROM_HOST, "global_load_dword", GLOBAL, 0x014, "v:8", FROM_HOST)                 \
    X(SCRATCH_LOAD_DWORD, "scratch_load_dword", SCRATCH, 0x014, "v:4", 0)                          \
    X(SCRATCH_LOAD_DWORDX2, "scratch_load_dwordx2", SCRATCH, 0x015, "V:4", 0)                      \
    X(SCRATCH_STORE_DWORD, "scratch_store_dword", SCRATCH, 0x01c, "-:44", 0)                       \
    X(SCRATCH_STORE_DWORDX2, "scratch_store_dwordx2", SCRATCH, 0x01d, "-:48", 0)

typedef enum gcn_opcode {
    GCN_NONE = OPCODE_MOVE,
#define X(name, mnemonic, format, opcode, operands, flags) name,
    GCN_INSTRUCTIONS(X)
#undef X
    GCN_INSTRUCTION_COUNT,

    /* Each of these stands for a sequence. */
    GCN_BRANCH, /* to the first successor, if the gcn_condition in `condition` holds */
    GCN_LEAVE,  /* the version, likewise */
    GCN_POLL,   /* ends the wave if the launch is cancelled */
    GCN_PAIR,   /* of two halves */
    GCN_ADD_PAIRS,
    GCN_SUBTRACT_PAIRS,
    GCN_SCALAR_ADDRESS, /* a pair plus an index << `scale`; signed if `condition` is set */
    GCN_START_RECORD,   /* for the site in `immediate`; gives each lane the address of its slot */
    GCN_RECORD_VALUE,   /* a store whose value may be anywhere */
    GCN_FENCE,          /* of the fence_kind in `immediate` */
    GCN_COPY,           /* which, unlike a move, no use can get ahead of */
    GCN_PIN,            /* gives the register `immediate` and those after it a constant's `bytes` */
    GCN_LABEL,          /* only in finished code */
} gcn_opcode;

/* In the order of their branch instructions. Flipping the low bit negates one. */
typedef enum gcn_condition {
    IF_SCC_CLEAR,
    IF_SCC_SET,
    IF_VCC_EMPTY,
    IF_VCC_NOT_EMPTY
} gcn_condition;

/* Where the opcodes of each short encoding start among those of VOP3. Comparisons come first. */
enum {
    FIRST_BINARY = 0x100,
    FIRST_UNARY = 0x140,
    FIRST_WITHOUT_SHORT_FORM = 0x1c0
};

typedef struct gcn_form {
    const char *mnemonic;
    gcn_format format;
    uint16_t opcode;
    uint8_t source_count;
    const char *operands;
    unsigned flags;
} gcn_form;

extern const gcn_form gcn_forms[GCN_INSTRUCTION_COUNT];

static inline bool is_wide_source(const gcn_form *form, unsigned source) {
    return form->operands[2 + source] != '4';
}

/* A machine instruction's first three uses are its sources. A 32-bit source that is given a pair
 * takes the low half, and a vector instruction whose `bytes` are eight runs once for each half.
 * A vector comparison without a result writes vcc. A load or a store whose `condition` is set has
 * the scope of the device. `immediate` has these bits for each source, shifted left by its
 * position.
 */
enum {
    TAKES_HIGH_HALF = 1 << 0,
    IS_NEGATED = 1 << 3,
    IS_ABSOLUTE = 1 << 6, /* before any negation */
    USE_MASK = 3,         /* the lanes that a memory instruction is for, if not all */
    MAX_MEMORY_OFFSET = 4095,
    MIN_INLINE_INT = -16,
    MAX_INLINE_INT = 64
};

/* What a machine value in IN_CONSTANT storage is. One in no bank stands in the instruction itself.
 */
typedef struct gcn_constant {
    enum {
        GCN_BITS,
        GCN_IN_LAUNCH, /* `value` is the field's offset */
        GCN_PINNED     /* `value` is a register that always holds it */
    } kind;
    uint32_t bank;
    int64_t value;
} gcn_constant;

/* Registers are numbered as source operands are. */
enum {
    REGISTER_FLAT_SCRATCH = 102,
    REGISTER_VCC = 106,
    REGISTER_EXEC = 126,
    REGISTER_V0 = 256,
    REGISTER_LIMIT = 512
};

/* The operand code of a constant that takes no literal, or zero. */
unsigned inline_code(int64_t bits, bool wide);

static inline bool is_pair_bank(unsigned bank) {
    return bank == BANK_SCALAR_PAIR || bank == BANK_VECTOR_PAIR;
}

static inline unsigned width_of(unsigned bank) {
    return is_pair_bank(bank) ? 2 : 1;
}

static inline bool is_vector_bank(unsigned bank) {
    return bank == BANK_VECTOR || bank == BANK_VECTOR_PAIR;
}
