/* The JVM's instruction set (JVMS chapter 6), as one table that names each opcode, tells the
 * decoder how to read it, and tells the verifier what it does to the stack. */
#pragma once

#include <stdint.h>

/* What follows an opcode in the code. */
typedef enum bytecode_format {
    FORMAT_NONE,
    FORMAT_IMPLIED_INT, /* nothing: the table holds the operand of these five */
    FORMAT_IMPLIED_LONG,
    FORMAT_IMPLIED_FLOAT,
    FORMAT_IMPLIED_DOUBLE,
    FORMAT_IMPLIED_LOCAL,
    FORMAT_BYTE,
    FORMAT_SHORT,
    FORMAT_NEAR_CONSTANT, /* a one-byte index into the constant pool */
    FORMAT_CONSTANT,
    FORMAT_TWO_WORD_CONSTANT,
    FORMAT_LOAD,      /* a local that is read */
    FORMAT_STORE,     /* a local that is written */
    FORMAT_INCREMENT, /* a local that is both, and what to add */
    FORMAT_PREFIX,    /* one of the last three, with operands twice as long */
    FORMAT_OFFSET,
    FORMAT_FAR_OFFSET,
    FORMAT_TABLE,
    FORMAT_PAIRS,
    FORMAT_FIELD,
    FORMAT_VIRTUAL_CALL,
    FORMAT_DIRECT_CALL,
    FORMAT_INTERFACE_CALL,
    FORMAT_DYNAMIC_CALL,
    FORMAT_CLASS,
    FORMAT_DIMENSIONS, /* a class, and how many of its dimensions to allocate */
    FORMAT_ELEMENT_TYPE,
    FORMAT_SUBROUTINE,
} bytecode_format;

/* Where control goes next, exceptions aside. All but the first end a basic block. */
typedef enum bytecode_flow {
    FLOW_NEXT,
    FLOW_BRANCH,
    FLOW_JUMP,
    FLOW_SWITCH,
    FLOW_RETURN,
    FLOW_THROW,
} bytecode_flow;

/* Every opcode, in the order of its value.
 *
 * FULL(name, mnemonic, format, flow, effect). The effect on the stack is written as a method
 * descriptor, in which "L;" is any reference. It is NULL where no descriptor can say it.
 *
 * VARIANT(name, mnemonic, format, the FULL opcode that it decodes to, its implied operand). */
#define BYTECODE_OPCODES(FULL, VARIANT)                                                            \
    FULL(NOP, "nop", NONE, NEXT, "()V")                                                            \
    FULL(ACONST_NULL, "aconst_null", NONE, NEXT, NULL)                                             \
    VARIANT(ICONST_M1, "iconst_m1", IMPLIED_INT, LDC, -1)                                          \
    VARIANT(ICONST_0, "iconst_0", IMPLIED_INT, LDC, 0)                                             \
    VARIANT(ICONST_1, "iconst_1", IMPLIED_INT, LDC, 1)                                             \
    VARIANT(ICONST_2, "iconst_2", IMPLIED_INT, LDC, 2)                                             \
    VARIANT(ICONST_3, "iconst_3", IMPLIED_INT, LDC, 3)                                             \
    VARIANT(ICONST_4, "iconst_4", IMPLIED_INT, LDC, 4)                                             \
    VARIANT(ICONST_5, "iconst_5", IMPLIED_INT, LDC, 5)                                             \
    VARIANT(LCONST_0, "lconst_0", IMPLIED_LONG, LDC, 0)                                            \
    VARIANT(LCONST_1, "lconst_1", IMPLIED_LONG, LDC, 1)                                            \
    VARIANT(FCONST_0, "fconst_0", IMPLIED_FLOAT, LDC, 0)                                           \
    VARIANT(FCONST_1, "fconst_1", IMPLIED_FLOAT, LDC, 1)                                           \
    VARIANT(FCONST_2, "fconst_2", IMPLIED_FLOAT, LDC, 2)                                           \
    VARIANT(DCONST_0, "dconst_0", IMPLIED_DOUBLE, LDC, 0)                                          \
    VARIANT(DCONST_1, "dconst_1", IMPLIED_DOUBLE, LDC, 1)                                          \
    VARIANT(BIPUSH, "bipush", BYTE, LDC, 0)                                                        \
    VARIANT(SIPUSH, "sipush", SHORT, LDC, 0)                                                       \
    FULL(LDC, "ldc", NEAR_CONSTANT, NEXT, NULL)                                                    \
    VARIANT(LDC_W, "ldc_w", CONSTANT, LDC, 0)                                                      \
    VARIANT(LDC2_W, "ldc2_w", TWO_WORD_CONSTANT, LDC, 0)                                           \
    FULL(ILOAD, "iload", LOAD, NEXT, "()I")                                                        \
    FULL(LLOAD, "lload", LOAD, NEXT, "()J")                                                        \
    FULL(FLOAD, "fload", LOAD, NEXT, "()F")                                                        \
    FULL(DLOAD, "dload", LOAD, NEXT, "()D")                                                        \
    FULL(ALOAD, "aload", LOAD, NEXT, "()L;")                                                       \
    VARIANT(ILOAD_0, "iload_0", IMPLIED_LOCAL, ILOAD, 0)                                           \
    VARIANT(ILOAD_1, "iload_1", IMPLIED_LOCAL, ILOAD, 1)                                           \
    VARIANT(ILOAD_2, "iload_2", IMPLIED_LOCAL, ILOAD, 2)                                           \
    VARIANT(ILOAD_3, "iload_3", IMPLIED_LOCAL, ILOAD, 3)                                           \
    VARIANT(LLOAD_0, "lload_0", IMPLIED_LOCAL, LLOAD, 0)                                           \
    VARIANT(LLOAD_1, "lload_1", IMPLIED_LOCAL, LLOAD, 1)                                           \
    VARIANT(LLOAD_2, "lload_2", IMPLIED_LOCAL, LLOAD, 2)                                           \
    VARIANT(LLOAD_3, "lload_3", IMPLIED_LOCAL, LLOAD, 3)                                           \
    VARIANT(FLOAD_0, "fload_0", IMPLIED_LOCAL, FLOAD, 0)                                           \
    VARIANT(FLOAD_1, "fload_1", IMPLIED_LOCAL, FLOAD, 1)                                           \
    VARIANT(FLOAD_2, "fload_2", IMPLIED_LOCAL, FLOAD, 2)                                           \
    VARIANT(FLOAD_3, "fload_3", IMPLIED_LOCAL, FLOAD, 3)                                           \
    VARIANT(DLOAD_0, "dload_0", IMPLIED_LOCAL, DLOAD, 0)                                           \
    VARIANT(DLOAD_1, "dload_1", IMPLIED_LOCAL, DLOAD, 1)                                           \
    VARIANT(DLOAD_2, "dload_2", IMPLIED_LOCAL, DLOAD, 2)                                           \
    VARIANT(DLOAD_3, "dload_3", IMPLIED_LOCAL, DLOAD, 3)                                           \
    VARIANT(ALOAD_0, "aload_0", IMPLIED_LOCAL, ALOAD, 0)                                           \
    VARIANT(ALOAD_1, "aload_1", IMPLIED_LOCAL, ALOAD, 1)                                           \
    VARIANT(ALOAD_2, "aload_2", IMPLIED_LOCAL, ALOAD, 2)                                           \
    VARIANT(ALOAD_3, "aload_3", IMPLIED_LOCAL, ALOAD, 3)                                           \
    FULL(IALOAD, "iaload", NONE, NEXT, "([II)I")                                                   \
    FULL(LALOAD, "laload", NONE, NEXT, "([JI)J")                                                   \
    FULL(FALOAD, "faload", NONE, NEXT, "([FI)F")                                                   \
    FULL(DALOAD, "daload", NONE, NEXT, "([DI)D")                                                   \
    FULL(AALOAD, "aaload", NONE, NEXT, "([L;I)L;")                                                 \
    FULL(BALOAD, "baload", NONE, NEXT, "([BI)B")                                                   \
    FULL(CALOAD, "caload", NONE, NEXT, "([CI)C")                                                   \
    FULL(SALOAD, "saload", NONE, NEXT, "([SI)S")                                                   \
    FULL(ISTORE, "istore", STORE, NEXT, "(I)V")                                                    \
    FULL(LSTORE, "lstore", STORE, NEXT, "(J)V")                                                    \
    FULL(FSTORE, "fstore", STORE, NEXT, "(F)V")                                                    \
    FULL(DSTORE, "dstore", STORE, NEXT, "(D)V")                                                    \
    FULL(ASTORE, "astore", STORE, NEXT, "(L;)V")                                                   \
    VARIANT(ISTORE_0, "istore_0", IMPLIED_LOCAL, ISTORE, 0)                                        \
    VARIANT(ISTORE_1, "istore_1", IMPLIED_LOCAL, ISTORE, 1)                                        \
    VARIANT(ISTORE_2, "istore_2", IMPLIED_LOCAL, ISTORE, 2)                                        \
    VARIANT(ISTORE_3, "istore_3", IMPLIED_LOCAL, ISTORE, 3)                                        \
    VARIANT(LSTORE_0, "lstore_0", IMPLIED_LOCAL, LSTORE, 0)                                        \
    VARIANT(LSTORE_1, "lstore_1", IMPLIED_LOCAL, LSTORE, 1)                                        \
    VARIANT(LSTORE_2, "lstore_2", IMPLIED_LOCAL, LSTORE, 2)                                        \
    VARIANT(LSTORE_3, "lstore_3", IMPLIED_LOCAL, LSTORE, 3)                                        \
    VARIANT(FSTORE_0, "fstore_0", IMPLIED_LOCAL, FSTORE, 0)                                        \
    VARIANT(FSTORE_1, "fstore_1", IMPLIED_LOCAL, FSTORE, 1)                                        \
    VARIANT(FSTORE_2, "fstore_2", IMPLIED_LOCAL, FSTORE, 2)                                        \
    VARIANT(FSTORE_3, "fstore_3", IMPLIED_LOCAL, FSTORE, 3)                                        \
    VARIANT(DSTORE_0, "dstore_0", IMPLIED_LOCAL, DSTORE, 0)                                        \
    VARIANT(DSTORE_1, "dstore_1", IMPLIED_LOCAL, DSTORE, 1)                                        \
    VARIANT(DSTORE_2, "dstore_2", IMPLIED_LOCAL, DSTORE, 2)                                        \
    VARIANT(DSTORE_3, "dstore_3", IMPLIED_LOCAL, DSTORE, 3)                                        \
    VARIANT(ASTORE_0, "astore_0", IMPLIED_LOCAL, ASTORE, 0)                                        \
    VARIANT(ASTORE_1, "astore_1", IMPLIED_LOCAL, ASTORE, 1)                                        \
    VARIANT(ASTORE_2, "astore_2", IMPLIED_LOCAL, ASTORE, 2)                                        \
    VARIANT(ASTORE_3, "astore_3", IMPLIED_LOCAL, ASTORE, 3)                                        \
    FULL(IASTORE, "iastore", NONE, NEXT, "([III)V")                                                \
    FULL(LASTORE, "lastore", NONE, NEXT, "([JIJ)V")                                                \
    FULL(FASTORE, "fastore", NONE, NEXT, "([FIF)V")                                                \
    FULL(DASTORE, "dastore", NONE, NEXT, "([DID)V")                                                \
    FULL(AASTORE, "aastore", NONE, NEXT, "([L;IL;)V")                                              \
    FULL(BASTORE, "bastore", NONE, NEXT, "([BIB)V")                                                \
    FULL(CASTORE, "castore", NONE, NEXT, "([CIC)V")                                                \
    FULL(SASTORE, "sastore", NONE, NEXT, "([SIS)V")                                                \
    FULL(POP, "pop", NONE, NEXT, NULL)                                                             \
    FULL(POP2, "pop2", NONE, NEXT, NULL)                                                           \
    FULL(DUP, "dup", NONE, NEXT, NULL)                                                             \
    FULL(DUP_X1, "dup_x1", NONE, NEXT, NULL)                                                       \
    FULL(DUP_X2, "dup_x2", NONE, NEXT, NULL)                                                       \
    FULL(DUP2, "dup2", NONE, NEXT, NULL)                                                           \
    FULL(DUP2_X1, "dup2_x1", NONE, NEXT, NULL)                                                     \
    FULL(DUP2_X2, "dup2_x2", NONE, NEXT, NULL)                                                     \
    FULL(SWAP, "swap", NONE, NEXT, NULL)                                                           \
    FULL(IADD, "iadd", NONE, NEXT, "(II)I")                                                        \
    FULL(LADD, "ladd", NONE, NEXT, "(JJ)J")                                                        \
    FULL(FADD, "fadd", NONE, NEXT, "(FF)F")                                                        \
    FULL(DADD, "dadd", NONE, NEXT, "(DD)D")                                                        \
    FULL(ISUB, "isub", NONE, NEXT, "(II)I")                                                        \
    FULL(LSUB, "lsub", NONE, NEXT, "(JJ)J")                                                        \
    FULL(FSUB, "fsub", NONE, NEXT, "(FF)F")                                                        \
    FULL(DSUB, "dsub", NONE, NEXT, "(DD)D")                                                        \
    FULL(IMUL, "imul", NONE, NEXT, "(II)I")                                                        \
    FULL(LMUL, "lmul", NONE, NEXT, "(JJ)J")                                                        \
    FULL(FMUL, "fmul", NONE, NEXT, "(FF)F")                                                        \
    FULL(DMUL, "dmul", NONE, NEXT, "(DD)D")                                                        \
    FULL(IDIV, "idiv", NONE, NEXT, "(II)I")                                                        \
    FULL(LDIV, "ldiv", NONE, NEXT, "(JJ)J")                                                        \
    FULL(FDIV, "fdiv", NONE, NEXT, "(FF)F")                                                        \
    FULL(DDIV, "ddiv", NONE, NEXT, "(DD)D")                                                        \
    FULL(IREM, "irem", NONE, NEXT, "(II)I")                                                        \
    FULL(LREM, "lrem", NONE, NEXT, "(JJ)J")                                                        \
    FULL(FREM, "frem", NONE, NEXT, "(FF)F")                                                        \
    FULL(DREM, "drem", NONE, NEXT, "(DD)D")                                                        \
    FULL(INEG, "ineg", NONE, NEXT, "(I)I")                                                         \
    FULL(LNEG, "lneg", NONE, NEXT, "(J)J")                                                         \
    FULL(FNEG, "fneg", NONE, NEXT, "(F)F")                                                         \
    FULL(DNEG, "dneg", NONE, NEXT, "(D)D")                                                         \
    FULL(ISHL, "ishl", NONE, NEXT, "(II)I")                                                        \
    FULL(LSHL, "lshl", NONE, NEXT, "(JI)J")                                                        \
    FULL(ISHR, "ishr", NONE, NEXT, "(II)I")                                                        \
    FULL(LSHR, "lshr", NONE, NEXT, "(JI)J")                                                        \
    FULL(IUSHR, "iushr", NONE, NEXT, "(II)I")                                                      \
    FULL(LUSHR, "lushr", NONE, NEXT, "(JI)J")                                                      \
    FULL(IAND, "iand", NONE, NEXT, "(II)I")                                                        \
    FULL(LAND, "land", NONE, NEXT, "(JJ)J")                                                        \
    FULL(IOR, "ior", NONE, NEXT, "(II)I")                                                          \
    FULL(LOR, "lor", NONE, NEXT, "(JJ)J")                                                          \
    FULL(IXOR, "ixor", NONE, NEXT, "(II)I")                                                        \
    FULL(LXOR, "lxor", NONE, NEXT, "(JJ)J")                                                        \
    FULL(IINC, "iinc", INCREMENT, NEXT, "()V")                                                     \
    FULL(I2L, "i2l", NONE, NEXT, "(I)J")                                                           \
    FULL(I2F, "i2f", NONE, NEXT, "(I)F")                                                           \
    FULL(I2D, "i2d", NONE, NEXT, "(I)D")                                                           \
    FULL(L2I, "l2i", NONE, NEXT, "(J)I")                                                           \
    FULL(L2F, "l2f", NONE, NEXT, "(J)F")                                                           \
    FULL(L2D, "l2d", NONE, NEXT, "(J)D")                                                           \
    FULL(F2I, "f2i", NONE, NEXT, "(F)I")                                                           \
    FULL(F2L, "f2l", NONE, NEXT, "(F)J")                                                           \
    FULL(F2D, "f2d", NONE, NEXT, "(F)D")                                                           \
    FULL(D2I, "d2i", NONE, NEXT, "(D)I")                                                           \
    FULL(D2L, "d2l", NONE, NEXT, "(D)J")                                                           \
    FULL(D2F, "d2f", NONE, NEXT, "(D)F")                                                           \
    FULL(I2B, "i2b", NONE, NEXT, "(I)B")                                                           \
    FULL(I2C, "i2c", NONE, NEXT, "(I)C")                                                           \
    FULL(I2S, "i2s", NONE, NEXT, "(I)S")                                                           \
    FULL(LCMP, "lcmp", NONE, NEXT, "(JJ)I")                                                        \
    FULL(FCMPL, "fcmpl", NONE, NEXT, "(FF)I")                                                      \
    FULL(FCMPG, "fcmpg", NONE, NEXT, "(FF)I")                                                      \
    FULL(DCMPL, "dcmpl", NONE, NEXT, "(DD)I")                                                      \
    FULL(DCMPG, "dcmpg", NONE, NEXT, "(DD)I")                                                      \
    FULL(IFEQ, "ifeq", OFFSET, BRANCH, "(I)V")                                                     \
    FULL(IFNE, "ifne", OFFSET, BRANCH, "(I)V")                                                     \
    FULL(IFLT, "iflt", OFFSET, BRANCH, "(I)V")                                                     \
    FULL(IFGE, "ifge", OFFSET, BRANCH, "(I)V")                                                     \
    FULL(IFGT, "ifgt", OFFSET, BRANCH, "(I)V")                                                     \
    FULL(IFLE, "ifle", OFFSET, BRANCH, "(I)V")                                                     \
    FULL(IF_ICMPEQ, "if_icmpeq", OFFSET, BRANCH, "(II)V")                                          \
    FULL(IF_ICMPNE, "if_icmpne", OFFSET, BRANCH, "(II)V")                                          \
    FULL(IF_ICMPLT, "if_icmplt", OFFSET, BRANCH, "(II)V")                                          \
    FULL(IF_ICMPGE, "if_icmpge", OFFSET, BRANCH, "(II)V")                                          \
    FULL(IF_ICMPGT, "if_icmpgt", OFFSET, BRANCH, "(II)V")                                          \
    FULL(IF_ICMPLE, "if_icmple", OFFSET, BRANCH, "(II)V")                                          \
    FULL(IF_ACMPEQ, "if_acmpeq", OFFSET, BRANCH, "(L;L;)V")                                        \
    FULL(IF_ACMPNE, "if_acmpne", OFFSET, BRANCH, "(L;L;)V")                                        \
    FULL(GOTO, "goto", OFFSET, JUMP, "()V")                                                        \
    FULL(JSR, "jsr", SUBROUTINE, JUMP, NULL)                                                       \
    FULL(RET, "ret", SUBROUTINE, JUMP, NULL)                                                       \
    VARIANT(TABLESWITCH, "tableswitch", TABLE, LOOKUPSWITCH, 0)                                    \
    FULL(LOOKUPSWITCH, "lookupswitch", PAIRS, SWITCH, "(I)V")                                      \
    FULL(IRETURN, "ireturn", NONE, RETURN, "(I)V")                                                 \
    FULL(LRETURN, "lreturn", NONE, RETURN, "(J)V")                                                 \
    FULL(FRETURN, "freturn", NONE, RETURN, "(F)V")                                                 \
    FULL(DRETURN, "dreturn", NONE, RETURN, "(D)V")                                                 \
    FULL(ARETURN, "areturn", NONE, RETURN, "(L;)V")                                                \
    FULL(RETURN, "return", NONE, RETURN, "()V")                                                    \
    FULL(GETSTATIC, "getstatic", FIELD, NEXT, NULL)                                                \
    FULL(PUTSTATIC, "putstatic", FIELD, NEXT, NULL)                                                \
    FULL(GETFIELD, "getfield", FIELD, NEXT, NULL)                                                  \
    FULL(PUTFIELD, "putfield", FIELD, NEXT, NULL)                                                  \
    FULL(INVOKEVIRTUAL, "invokevirtual", VIRTUAL_CALL, NEXT, NULL)                                 \
    FULL(INVOKESPECIAL, "invokespecial", DIRECT_CALL, NEXT, NULL)                                  \
    FULL(INVOKESTATIC, "invokestatic", DIRECT_CALL, NEXT, NULL)                                    \
    FULL(INVOKEINTERFACE, "invokeinterface", INTERFACE_CALL, NEXT, NULL)                           \
    FULL(INVOKEDYNAMIC, "invokedynamic", DYNAMIC_CALL, NEXT, NULL)                                 \
    FULL(NEW, "new", CLASS, NEXT, "()L;")                                                          \
    FULL(NEWARRAY, "newarray", ELEMENT_TYPE, NEXT, NULL)                                           \
    FULL(ANEWARRAY, "anewarray", CLASS, NEXT, NULL)                                                \
    FULL(ARRAYLENGTH, "arraylength", NONE, NEXT, NULL)                                             \
    FULL(ATHROW, "athrow", NONE, THROW, "(L;)V")                                                   \
    FULL(CHECKCAST, "checkcast", CLASS, NEXT, NULL)                                                \
    FULL(INSTANCEOF, "instanceof", CLASS, NEXT, "(L;)I")                                           \
    FULL(MONITORENTER, "monitorenter", NONE, NEXT, "(L;)V")                                        \
    FULL(MONITOREXIT, "monitorexit", NONE, NEXT, "(L;)V")                                          \
    FULL(WIDE, "wide", PREFIX, NEXT, NULL)                                                         \
    FULL(MULTIANEWARRAY, "multianewarray", DIMENSIONS, NEXT, NULL)                                 \
    FULL(IFNULL, "ifnull", OFFSET, BRANCH, "(L;)V")                                                \
    FULL(IFNONNULL, "ifnonnull", OFFSET, BRANCH, "(L;)V")                                          \
    VARIANT(GOTO_W, "goto_w", FAR_OFFSET, GOTO, 0)                                                 \
    VARIANT(JSR_W, "jsr_w", SUBROUTINE, JSR, 0)

typedef enum bytecode_opcode {
#define X(name, ...) BC_##name,
    BYTECODE_OPCODES(X, X)
#undef X
} bytecode_opcode;

enum {
    BYTECODE_OPCODE_COUNT = BC_JSR_W + 1
};

/* A row of the table. A variant has no flow or effect of its own: see its `regular` opcode. */
typedef struct opcode_info {
    const char *name;
    const char *effect;
    bytecode_format format;
    bytecode_flow flow;
    bytecode_opcode regular;
    int32_t implied;
} opcode_info;

const opcode_info *bytecode_info(bytecode_opcode opcode);

/* The mnemonic, such as "iload_2". */
const char *bytecode_name(bytecode_opcode opcode);
