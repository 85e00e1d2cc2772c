package gpujit.internal.rpc;

/** The first bytes of msgpack's values. A short form has its count added, and a number's bits follow the others. */
final class Format {
    static final int SHORT_MAP = 0x80;
    static final int SHORT_ARRAY = 0x90;
    static final int SHORT_STRING = 0xa0;
    static final int NIL = 0xc0;
    static final int FALSE = 0xc2;
    static final int TRUE = 0xc3;
    static final int BINARY_8 = 0xc4;
    static final int BINARY_16 = 0xc5;
    static final int BINARY_32 = 0xc6;
    static final int FLOAT_32 = 0xca;
    static final int FLOAT_64 = 0xcb;
    static final int UNSIGNED_8 = 0xcc;
    static final int UNSIGNED_16 = 0xcd;
    static final int UNSIGNED_32 = 0xce;
    static final int UNSIGNED_64 = 0xcf;
    static final int SIGNED_8 = 0xd0;
    static final int SIGNED_16 = 0xd1;
    static final int SIGNED_32 = 0xd2;
    static final int SIGNED_64 = 0xd3;
    static final int STRING_8 = 0xd9;
    static final int STRING_16 = 0xda;
    static final int STRING_32 = 0xdb;
    static final int ARRAY_16 = 0xdc;
    static final int ARRAY_32 = 0xdd;
    static final int MAP_16 = 0xde;
    static final int MAP_32 = 0xdf;
    static final int SHORT_NEGATIVE = 0xe0;
    /** The largest count that every short form can hold. */
    static final int SHORT_COUNT = 15;

    private Format() {
    }
}
