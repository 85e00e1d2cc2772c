/* The instructions that the target uses (Intel SDM, volume 2). This one table drives the encoder,
 * the printer and the operand constraints that the allocator sees. */
#pragma once

#include "compiler/machine/machine.h"

typedef enum x86_flag {
    TWO_ADDRESS = 1 << 0, /* the first operand is both the first source and the result */
    COMMUTES = 1 << 1,    /* in its first two sources */
    CONDITIONAL = 1 << 2, /* a condition is added to the opcode and to the mnemonic */
    ALWAYS_WIDE = 1 << 3,
    LOCKED = 1 << 4,
} x86_flag;

/* Name, mnemonic, encoding, operands and flags. The encodings are
 *
 *   LEGACY(prefix, map, opcode, extension)
 *   VEX(prefix, map, opcode, extension, length, W)
 *
 * where the extension fills ModRM.reg if no operand does. Operands are in Intel's order. Each has a
 * letter for its field:
 *
 *   r ModRM.reg    v VEX.vvvv    s the top of a final byte    i an immediate
 *   m ModRM.rm     M the same, register only     A address only
 *
 * and one for its size: b, w, d or q; g for d or q, as the instruction is wide; x or y for XMM or
 * YMM; - for none. A third letter is the size in memory, where that differs. */
#define X86_INSTRUCTIONS(X)                                                                        \
    X(ADD, "add", LEGACY(NONE, NONE, 0x03, 0), "rg mg", TWO_ADDRESS | COMMUTES)                    \
    X(ADD_IMMEDIATE, "add", LEGACY(NONE, NONE, 0x81, 0), "mg id", TWO_ADDRESS)                     \
    X(OR, "or", LEGACY(NONE, NONE, 0x0b, 0), "rg mg", TWO_ADDRESS | COMMUTES)                      \
    X(OR_IMMEDIATE, "or", LEGACY(NONE, NONE, 0x81, 1), "mg id", TWO_ADDRESS)                       \
    X(AND, "and", LEGACY(NONE, NONE, 0x23, 0), "rg mg", TWO_ADDRESS | COMMUTES)                    \
    X(AND_IMMEDIATE, "and", LEGACY(NONE, NONE, 0x81, 4), "mg id", TWO_ADDRESS)                     \
    X(SUB, "sub", LEGACY(NONE, NONE, 0x2b, 0), "rg mg", TWO_ADDRESS)                               \
    X(SUB_IMMEDIATE, "sub", LEGACY(NONE, NONE, 0x81, 5), "mg id", TWO_ADDRESS)                     \
    X(XOR, "xor", LEGACY(NONE, NONE, 0x33, 0), "rg mg", TWO_ADDRESS | COMMUTES)                    \
    X(XOR_IMMEDIATE, "xor", LEGACY(NONE, NONE, 0x81, 6), "mg id", TWO_ADDRESS)                     \
    X(CMP, "cmp", LEGACY(NONE, NONE, 0x3b, 0), "rg mg", 0)                                         \
    X(CMP_IMMEDIATE, "cmp", LEGACY(NONE, NONE, 0x81, 7), "mg id", 0)                               \
    X(IMUL, "imul", LEGACY(NONE, 0F, 0xaf, 0), "rg mg", TWO_ADDRESS | COMMUTES)                    \
    X(IMUL_IMMEDIATE, "imul", LEGACY(NONE, NONE, 0x69, 0), "rg mg id", 0)                          \
    X(NEG, "neg", LEGACY(NONE, NONE, 0xf7, 3), "mg", TWO_ADDRESS)                                  \
    X(IDIV, "idiv", LEGACY(NONE, NONE, 0xf7, 7), "mg", 0)                                          \
    X(CDQ, "cdq", LEGACY(NONE, NONE, 0x99, 0), "", 0)                                              \
    X(CQO, "cqo", LEGACY(NONE, NONE, 0x99, 0), "", ALWAYS_WIDE)                                    \
    X(SHL_IMMEDIATE, "shl", LEGACY(NONE, NONE, 0xc1, 4), "mg ib", TWO_ADDRESS)                     \
    X(SHLX, "shlx", VEX(66, 0F38, 0xf7, 0, 128, 0), "rg mg vg", 0)                                 \
    X(SHR_IMMEDIATE, "shr", LEGACY(NONE, NONE, 0xc1, 5), "mg ib", TWO_ADDRESS)                     \
    X(SHRX, "shrx", VEX(F2, 0F38, 0xf7, 0, 128, 0), "rg mg vg", 0)                                 \
    X(SAR_IMMEDIATE, "sar", LEGACY(NONE, NONE, 0xc1, 7), "mg ib", TWO_ADDRESS)                     \
    X(SARX, "sarx", VEX(F3, 0F38, 0xf7, 0, 128, 0), "rg mg vg", 0)                                 \
    X(TZCNT, "tzcnt", LEGACY(F3, 0F, 0xbc, 0), "rg mg", 0)                                         \
    X(BLSR, "blsr", VEX(NONE, 0F38, 0xf3, 1, 128, 0), "vg mg", 0)                                  \
    X(TEST, "test", LEGACY(NONE, NONE, 0x85, 0), "mg rg", 0)                                       \
    X(CMOV, "cmov", LEGACY(NONE, 0F, 0x40, 0), "rg mg", TWO_ADDRESS | CONDITIONAL)                 \
    X(SET, "set", LEGACY(NONE, 0F, 0x90, 0), "mb", CONDITIONAL)                                    \
    X(LEA, "lea", LEGACY(NONE, NONE, 0x8d, 0), "rg m-", 0)                                         \
    X(MOV, "mov", LEGACY(NONE, NONE, 0x8b, 0), "rg mg", 0)                                         \
    X(MOV_IMMEDIATE, "mov", LEGACY(NONE, NONE, 0xc7, 0), "mg id", 0)                               \
    X(MOVSX_BYTE, "movsx", LEGACY(NONE, 0F, 0xbe, 0), "rd mb", 0)                                  \
    X(MOVZX_BYTE, "movzx", LEGACY(NONE, 0F, 0xb6, 0), "rd mb", 0)                                  \
    X(MOVSX_WORD, "movsx", LEGACY(NONE, 0F, 0xbf, 0), "rd mw", 0)                                  \
    X(MOVZX_WORD, "movzx", LEGACY(NONE, 0F, 0xb7, 0), "rd mw", 0)                                  \
    X(MOVSXD, "movsxd", LEGACY(NONE, NONE, 0x63, 0), "rq md", ALWAYS_WIDE)                         \
    X(STORE_BYTE, "mov", LEGACY(NONE, NONE, 0x88, 0), "mb rb", 0)                                  \
    X(STORE_WORD, "mov", LEGACY(66, NONE, 0x89, 0), "mw rw", 0)                                    \
    X(STORE, "mov", LEGACY(NONE, NONE, 0x89, 0), "mg rg", 0)                                       \
    X(XCHG, "xchg", LEGACY(NONE, NONE, 0x87, 0), "Ag rg", 0)                                       \
    X(LOCK_XADD, "lock xadd", LEGACY(NONE, 0F, 0xc1, 0), "Ag rg", LOCKED)                          \
    X(LOCK_CMPXCHG, "lock cmpxchg", LEGACY(NONE, 0F, 0xb1, 0), "Ag rg", LOCKED)                    \
    X(PREFETCH, "prefetcht0", LEGACY(NONE, 0F, 0x18, 1), "Ab", 0)                                  \
    X(PUSH, "push", LEGACY(NONE, NONE, 0xff, 6), "mq", 0)                                          \
    X(POP, "pop", LEGACY(NONE, NONE, 0x8f, 0), "mq", 0)                                            \
    X(RET, "ret", LEGACY(NONE, NONE, 0xc3, 0), "", 0)                                              \
    X(UD2, "ud2", LEGACY(NONE, 0F, 0x0b, 0), "", 0)                                                \
    X(VZEROUPPER, "vzeroupper", VEX(NONE, 0F, 0x77, 0, 128, 0), "", 0)                             \
    X(VPADDD, "vpaddd", VEX(66, 0F, 0xfe, 0, 256, 0), "ry vy my", COMMUTES)                        \
    X(VPADDQ, "vpaddq", VEX(66, 0F, 0xd4, 0, 256, 0), "ry vy my", COMMUTES)                        \
    X(VPSUBD, "vpsubd", VEX(66, 0F, 0xfa, 0, 256, 0), "ry vy my", 0)                               \
    X(VPSUBQ, "vpsubq", VEX(66, 0F, 0xfb, 0, 256, 0), "ry vy my", 0)                               \
    X(VPMULLD, "vpmulld", VEX(66, 0F38, 0x40, 0, 256, 0), "ry vy my", COMMUTES)                    \
    X(VPMULDQ, "vpmuldq", VEX(66, 0F38, 0x28, 0, 256, 0), "ry vy my", COMMUTES)                    \
    X(VPMULUDQ, "vpmuludq", VEX(66, 0F, 0xf4, 0, 256, 0), "ry vy my", COMMUTES)                    \
    X(VPMINSD, "vpminsd", VEX(66, 0F38, 0x39, 0, 256, 0), "ry vy my", COMMUTES)                    \
    X(VPMAXSD, "vpmaxsd", VEX(66, 0F38, 0x3d, 0, 256, 0), "ry vy my", COMMUTES)                    \
    X(VPAND, "vpand", VEX(66, 0F, 0xdb, 0, 256, 0), "ry vy my", COMMUTES)                          \
    X(VPANDN, "vpandn", VEX(66, 0F, 0xdf, 0, 256, 0), "ry vy my", 0)                               \
    X(VPOR, "vpor", VEX(66, 0F, 0xeb, 0, 256, 0), "ry vy my", COMMUTES)                            \
    X(VPXOR, "vpxor", VEX(66, 0F, 0xef, 0, 256, 0), "ry vy my", COMMUTES)                          \
    X(VPCMPEQD, "vpcmpeqd", VEX(66, 0F, 0x76, 0, 256, 0), "ry vy my", COMMUTES)                    \
    X(VPCMPEQQ, "vpcmpeqq", VEX(66, 0F38, 0x29, 0, 256, 0), "ry vy my", COMMUTES)                  \
    X(VPCMPGTD, "vpcmpgtd", VEX(66, 0F, 0x66, 0, 256, 0), "ry vy my", 0)                           \
    X(VPCMPGTQ, "vpcmpgtq", VEX(66, 0F38, 0x37, 0, 256, 0), "ry vy my", 0)                         \
    X(VPSLLVD, "vpsllvd", VEX(66, 0F38, 0x47, 0, 256, 0), "ry vy my", 0)                           \
    X(VPSRLVD, "vpsrlvd", VEX(66, 0F38, 0x45, 0, 256, 0), "ry vy my", 0)                           \
    X(VPSRAVD, "vpsravd", VEX(66, 0F38, 0x46, 0, 256, 0), "ry vy my", 0)                           \
    X(VPSHUFB, "vpshufb", VEX(66, 0F38, 0x00, 0, 256, 0), "ry vy my", 0)                           \
    X(VPERMD, "vpermd", VEX(66, 0F38, 0x36, 0, 256, 0), "ry vy my", 0)                             \
    X(VPSLLVQ, "vpsllvq", VEX(66, 0F38, 0x47, 0, 256, 1), "ry vy my", 0)                           \
    X(VPSRLVQ, "vpsrlvq", VEX(66, 0F38, 0x45, 0, 256, 1), "ry vy my", 0)                           \
    X(VPSLLD, "vpslld", VEX(66, 0F, 0x72, 6, 256, 0), "vy My ib", 0)                               \
    X(VPSRLD, "vpsrld", VEX(66, 0F, 0x72, 2, 256, 0), "vy My ib", 0)                               \
    X(VPSRAD, "vpsrad", VEX(66, 0F, 0x72, 4, 256, 0), "vy My ib", 0)                               \
    X(VPSLLQ, "vpsllq", VEX(66, 0F, 0x73, 6, 256, 0), "vy My ib", 0)                               \
    X(VPSRLQ, "vpsrlq", VEX(66, 0F, 0x73, 2, 256, 0), "vy My ib", 0)                               \
    X(VADDPS, "vaddps", VEX(NONE, 0F, 0x58, 0, 256, 0), "ry vy my", COMMUTES)                      \
    X(VADDPD, "vaddpd", VEX(66, 0F, 0x58, 0, 256, 0), "ry vy my", COMMUTES)                        \
    X(VMULPS, "vmulps", VEX(NONE, 0F, 0x59, 0, 256, 0), "ry vy my", COMMUTES)                      \
    X(VMULPD, "vmulpd", VEX(66, 0F, 0x59, 0, 256, 0), "ry vy my", COMMUTES)                        \
    X(VSUBPS, "vsubps", VEX(NONE, 0F, 0x5c, 0, 256, 0), "ry vy my", 0)                             \
    X(VSUBPD, "vsubpd", VEX(66, 0F, 0x5c, 0, 256, 0), "ry vy my", 0)                               \
    X(VDIVPS, "vdivps", VEX(NONE, 0F, 0x5e, 0, 256, 0), "ry vy my", 0)                             \
    X(VDIVPD, "vdivpd", VEX(66, 0F, 0x5e, 0, 256, 0), "ry vy my", 0)                               \
    X(VSQRTPS, "vsqrtps", VEX(NONE, 0F, 0x51, 0, 256, 0), "ry my", 0)                              \
    X(VSQRTPD, "vsqrtpd", VEX(66, 0F, 0x51, 0, 256, 0), "ry my", 0)                                \
    X(VCMPPS, "vcmpps", VEX(NONE, 0F, 0xc2, 0, 256, 0), "ry vy my ib", 0)                          \
    X(VCMPPD, "vcmppd", VEX(66, 0F, 0xc2, 0, 256, 0), "ry vy my ib", 0)                            \
    X(VROUNDPS, "vroundps", VEX(66, 0F3A, 0x08, 0, 256, 0), "ry my ib", 0)                         \
    X(VROUNDPD, "vroundpd", VEX(66, 0F3A, 0x09, 0, 256, 0), "ry my ib", 0)                         \
    X(VFMADD213PS, "vfmadd213ps", VEX(66, 0F38, 0xa8, 0, 256, 0), "ry vy my",                      \
      TWO_ADDRESS | COMMUTES)                                                                      \
    X(VFMADD213PD, "vfmadd213pd", VEX(66, 0F38, 0xa8, 0, 256, 1), "ry vy my",                      \
      TWO_ADDRESS | COMMUTES)                                                                      \
    X(VFMADD231PS, "vfmadd231ps", VEX(66, 0F38, 0xb8, 0, 256, 0), "ry vy my", TWO_ADDRESS)         \
    X(VFMADD231PD, "vfmadd231pd", VEX(66, 0F38, 0xb8, 0, 256, 1), "ry vy my", TWO_ADDRESS)         \
    X(VFMSUB213PS, "vfmsub213ps", VEX(66, 0F38, 0xaa, 0, 256, 0), "ry vy my",                      \
      TWO_ADDRESS | COMMUTES)                                                                      \
    X(VFMSUB213PD, "vfmsub213pd", VEX(66, 0F38, 0xaa, 0, 256, 1), "ry vy my",                      \
      TWO_ADDRESS | COMMUTES)                                                                      \
    X(VFMSUB231PS, "vfmsub231ps", VEX(66, 0F38, 0xba, 0, 256, 0), "ry vy my", TWO_ADDRESS)         \
    X(VFMSUB231PD, "vfmsub231pd", VEX(66, 0F38, 0xba, 0, 256, 1), "ry vy my", TWO_ADDRESS)         \
    X(VFNMADD213PS, "vfnmadd213ps", VEX(66, 0F38, 0xac, 0, 256, 0), "ry vy my",                    \
      TWO_ADDRESS | COMMUTES)                                                                      \
    X(VFNMADD213PD, "vfnmadd213pd", VEX(66, 0F38, 0xac, 0, 256, 1), "ry vy my",                    \
      TWO_ADDRESS | COMMUTES)                                                                      \
    X(VFNMADD231PS, "vfnmadd231ps", VEX(66, 0F38, 0xbc, 0, 256, 0), "ry vy my", TWO_ADDRESS)       \
    X(VFNMADD231PD, "vfnmadd231pd", VEX(66, 0F38, 0xbc, 0, 256, 1), "ry vy my", TWO_ADDRESS)       \
    X(VBLENDVPS, "vblendvps", VEX(66, 0F3A, 0x4a, 0, 256, 0), "ry vy my sy", 0)                    \
    X(VPBLENDD, "vpblendd", VEX(66, 0F3A, 0x02, 0, 256, 0), "ry vy my ib", 0)                      \
    X(VSHUFPS, "vshufps", VEX(NONE, 0F, 0xc6, 0, 256, 0), "ry vy my ib", 0)                        \
    X(VUNPCKLPS, "vunpcklps", VEX(NONE, 0F, 0x14, 0, 256, 0), "ry vy my", 0)                       \
    X(VUNPCKHPS, "vunpckhps", VEX(NONE, 0F, 0x15, 0, 256, 0), "ry vy my", 0)                       \
    X(VPERMQ, "vpermq", VEX(66, 0F3A, 0x00, 0, 256, 1), "ry my ib", 0)                             \
    X(VEXTRACTI128, "vextracti128", VEX(66, 0F3A, 0x39, 0, 256, 0), "mx ry ib", 0)                 \
    X(VINSERTI128, "vinserti128", VEX(66, 0F3A, 0x38, 0, 256, 0), "ry vy mx ib", 0)                \
    X(VCVTDQ2PS, "vcvtdq2ps", VEX(NONE, 0F, 0x5b, 0, 256, 0), "ry my", 0)                          \
    X(VCVTTPS2DQ, "vcvttps2dq", VEX(F3, 0F, 0x5b, 0, 256, 0), "ry my", 0)                          \
    X(VCVTDQ2PD, "vcvtdq2pd", VEX(F3, 0F, 0xe6, 0, 256, 0), "ry mx", 0)                            \
    X(VCVTTPD2DQ, "vcvttpd2dq", VEX(66, 0F, 0xe6, 0, 256, 0), "rx my", 0)                          \
    X(VCVTPS2PD, "vcvtps2pd", VEX(NONE, 0F, 0x5a, 0, 256, 0), "ry mx", 0)                          \
    X(VCVTPD2PS, "vcvtpd2ps", VEX(66, 0F, 0x5a, 0, 256, 0), "rx my", 0)                            \
    X(VPMOVSXBD, "vpmovsxbd", VEX(66, 0F38, 0x21, 0, 256, 0), "ry mxq", 0)                         \
    X(VPMOVSXWD, "vpmovsxwd", VEX(66, 0F38, 0x23, 0, 256, 0), "ry mx", 0)                          \
    X(VPMOVZXWD, "vpmovzxwd", VEX(66, 0F38, 0x33, 0, 256, 0), "ry mx", 0)                          \
    X(VPMOVSXDQ, "vpmovsxdq", VEX(66, 0F38, 0x25, 0, 256, 0), "ry mx", 0)                          \
    X(VPMOVZXDQ, "vpmovzxdq", VEX(66, 0F38, 0x35, 0, 256, 0), "ry mx", 0)                          \
    X(VPBROADCASTD, "vpbroadcastd", VEX(66, 0F38, 0x58, 0, 256, 0), "ry mxd", 0)                   \
    X(VPBROADCASTQ, "vpbroadcastq", VEX(66, 0F38, 0x59, 0, 256, 0), "ry mxq", 0)                   \
    X(VMOVD_IN, "vmovd", VEX(66, 0F, 0x6e, 0, 128, 0), "rx md", 0)                                 \
    X(VMOVQ_IN, "vmovq", VEX(66, 0F, 0x6e, 0, 128, 1), "rx mq", 0)                                 \
    X(VMOVD_OUT, "vmovd", VEX(66, 0F, 0x7e, 0, 128, 0), "md rx", 0)                                \
    X(VMOVQ_OUT, "vmovq", VEX(66, 0F, 0x7e, 0, 128, 1), "mq rx", 0)                                \
    X(VMOVMSKPS, "vmovmskps", VEX(NONE, 0F, 0x50, 0, 256, 0), "rd My", 0)                          \
    X(VTESTPS, "vtestps", VEX(66, 0F38, 0x0e, 0, 256, 0), "ry my", 0)                              \
    X(VMOVDQU, "vmovdqu", VEX(F3, 0F, 0x6f, 0, 256, 0), "ry my", 0)                                \
    X(VLOAD_HALF, "vmovdqu", VEX(F3, 0F, 0x6f, 0, 128, 0), "rx mx", 0)                             \
    X(VSTORE, "vmovdqu", VEX(F3, 0F, 0x7f, 0, 256, 0), "my ry", 0)                                 \
    X(VSTORE_HALF, "vmovdqu", VEX(F3, 0F, 0x7f, 0, 128, 0), "mx rx", 0)                            \
    X(VMASKMOVPS, "vmaskmovps", VEX(66, 0F38, 0x2c, 0, 256, 0), "ry vy Ay", 0)                     \
    X(VSTORE_MASKED, "vmaskmovps", VEX(66, 0F38, 0x2e, 0, 256, 0), "Ay vy ry", 0)

typedef enum x86_opcode {
    X86_NONE = OPCODE_MOVE,
#define X(name, mnemonic, encoding, operands, flags) X86_##name,
    X86_INSTRUCTIONS(X)
#undef X
    X86_INSTRUCTION_COUNT,

    /* Each of these stands for a sequence, or reaches the frame or the launch. */
    X86_BRANCH,       /* on `condition`, to the first successor */
    X86_LEAVE,        /* the function, on `condition` */
    X86_TEST_CANCEL,  /* sets the flags: not equal if cancelled */
    X86_PROGRESS,     /* stores launch.next */
    X86_CONDITION,    /* gives one or zero */
    X86_DIVIDE,       /* never traps */
    X86_STAGE,        /* stores a vector in the frame's staging area, at `offset` */
    X86_UNSTAGE,      /* loads one from there */
    X86_READ_LANES,   /* an element for each lane, at its staged index */
    X86_READ_STRIDED, /* likewise, at a constant distance from the last */
    X86_READ_ROWS, /* 16 bytes at the staged references of lane `immediate` and `condition` lanes on
                    */
    X86_SCATTER,   /* stores the staged values at the staged indexes, for the lanes of a bit set */
    X86_SCATTER_ALL, /* likewise, for the first `condition` lanes */
    X86_ATOMIC_ADD,  /* these three are like a scatter, and stage the old elements as the values */
    X86_ATOMIC_SWAP,
    X86_ATOMIC_COMPARE,
    X86_ADD_TOTAL, /* of `condition` staged values to one element; stages what each lane found */
    X86_FENCE,
    X86_COPY,          /* which, unlike a move, no use can get ahead of */
    X86_RECORD_VALUE,  /* stores `bytes` of a value in the record, at `offset` */
    X86_RECORD_FINISH, /* fills in the header for site `immediate`, and advances by `offset` */
} x86_opcode;

/* In the order of their encodings, so that flipping the low bit negates one. */
#define X86_CONDITIONS(X)                                                                          \
    X(OVERFLOW, "o")                                                                               \
    X(NO_OVERFLOW, "no")                                                                           \
    X(BELOW, "b")                                                                                  \
    X(NOT_BELOW, "ae")                                                                             \
    X(EQUAL, "e")                                                                                  \
    X(NOT_EQUAL, "ne")                                                                             \
    X(NOT_ABOVE, "be")                                                                             \
    X(ABOVE, "a")                                                                                  \
    X(SIGN, "s")                                                                                   \
    X(NO_SIGN, "ns")                                                                               \
    X(PARITY, "p")                                                                                 \
    X(NO_PARITY, "np")                                                                             \
    X(LESS, "l")                                                                                   \
    X(NOT_LESS, "ge")                                                                              \
    X(NOT_GREATER, "le")                                                                           \
    X(GREATER, "g")

typedef enum x86_condition {
#define X(name, suffix) IF_##name,
    X86_CONDITIONS(X)
#undef X
    ALWAYS
} x86_condition;

typedef struct x86_encoding {
    bool is_vex;
    uint8_t prefix; /* both as VEX numbers them */
    uint8_t map;
    uint8_t opcode;
    uint8_t extension;
    bool is_256;
    bool w;
} x86_encoding;

typedef struct x86_form {
    const char *mnemonic;
    x86_encoding encoding;
    const char *operands;
    unsigned flags;
} x86_form;

extern const x86_form x86_forms[X86_INSTRUCTION_COUNT];

/* Steps through a form's operands, to the empty string. */
static inline const char *next_operand(const char *operand) {
    operand += strcspn(operand, " ");
    return operand + (*operand == ' ');
}

/* A machine instruction's uses are its sources in order, then these two for an address. Its `bytes`
 * are eight if it is wide. */
enum {
    USE_BASE = 3,
    USE_INDEX = 4
};

enum {
    VECTOR_BYTES = 32,
    STAGED_INDEXES = 0, /* offsets in the staging area, each with room for 32 longs */
    STAGED_VALUES = 256,
    STAGED_EXPECTED = 512,
    STAGED_LANE_BITS = 768,
    STAGING_BYTES = 800
};

/* What a machine value in IN_CONSTANT storage is. */
typedef struct x86_constant {
    enum {
        CONSTANT_SCALAR,
        CONSTANT_VECTOR,
        CONSTANT_IN_LAUNCH /* words[0] is the field's offset */
    } kind;
    uint32_t unused; /* constants are compared as bytes, so they have no padding */
    int64_t words[4];
} x86_constant;
