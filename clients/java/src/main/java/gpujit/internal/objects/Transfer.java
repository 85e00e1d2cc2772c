package gpujit.internal.objects;

import java.nio.ByteBuffer;

/** Moves primitive fields between a JVM object and its place in a buffer. */
public interface Transfer {
    /** Moves none. */
    Transfer NOTHING = (object, now, before, at) -> { };

    /**
     * Takes the buffer, and where the object's header is in it.
     *
     * @param before what the buffer held when it was sent, for a transfer that only moves changes
     */
    void run(Object object, ByteBuffer now, ByteBuffer before, int at);

    /** Writes a field to the buffer. */
    record Store(Member member, int offset, int bytes) implements Transfer {
        @Override
        public void run(Object object, ByteBuffer now, ByteBuffer before, int at) {
            Kind.put(bytes, now, at + offset, member.bits(object));
        }
    }

    /** Sets a field from the buffer. */
    record Load(Member member, int offset, int bytes) implements Transfer {
        @Override
        public void run(Object object, ByteBuffer now, ByteBuffer before, int at) {
            member.setBits(object, Kind.get(bytes, now, at + offset));
        }
    }

    /** Sets a field whose bits have changed. */
    record LoadChange(Member member, int offset, int bytes) implements Transfer {
        @Override
        public void run(Object object, ByteBuffer now, ByteBuffer before, int at) {
            long bits = Kind.get(bytes, now, at + offset);
            if (bits != Kind.get(bytes, before, at + offset)) {
                member.setBits(object, bits);
            }
        }
    }
}
