package gpujit.internal.heap;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The copies between arrays and the connection's heap, with the test in the device's place. */
class HeapObjectTest {
    private static final int LENGTH = Memory.PIECE_BYTES + 77;
    private static final int ELEMENTS = 64;

    private final SnapshotPool snapshots = new SnapshotPool();

    static Stream<Class<?>> elementTypes() {
        return Stream.of(boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class,
                double.class);
    }

    @ParameterizedTest
    @MethodSource("elementTypes")
    void storesWhatItLoads(Class<?> elementType) {
        Object array = Array.newInstance(elementType, LENGTH);
        InlineImage original = imageFor(array);
        Random random = new Random(1);
        for (int at = ELEMENTS; at < ELEMENTS + LENGTH * ElementType.of(array).bytes(); at++) {
            original.bytes()[at] = (byte) random.nextInt(elementType == boolean.class ? 2 : 256);
        }
        new HeapObject(array, original, 0).load(0, Long.MAX_VALUE);

        InlineImage copy = imageFor(array);
        new HeapObject(array, copy, 0).store();
        assertArrayEquals(original.bytes(), copy.bytes());
    }

    @ParameterizedTest
    @MethodSource("elementTypes")
    void loadsOnlyWhatTheDeviceChanged(Class<?> elementType) {
        Object array = Array.newInstance(elementType, LENGTH);
        InlineImage image = imageFor(array);
        HeapObject placed = new HeapObject(array, image, 0);
        placed.storeWithSnapshot(snapshots);

        Object expected = Array.newInstance(elementType, LENGTH);
        Object one = oneBit(elementType);
        for (int index : new int[] {0, 2, LENGTH / 2, LENGTH - 1}) {
            image.bytes()[ELEMENTS + index * ElementType.of(array).bytes()] = 1;
            System.arraycopy(one, 0, expected, index, 1);
        }
        for (int byAnotherThread : new int[] {1, LENGTH - 2}) {
            System.arraycopy(one, 0, array, byAnotherThread, 1);
            System.arraycopy(one, 0, expected, byAnotherThread, 1);
        }
        placed.loadChanges();
        assertTrue(Objects.deepEquals(expected, array));
    }

    @ParameterizedTest
    @MethodSource("elementTypes")
    void sparesTheFewUnchangedElementsOfAChangedStretch(Class<?> elementType) {
        Object array = Array.newInstance(elementType, LENGTH);
        int bytes = ElementType.of(array).bytes();
        InlineImage image = imageFor(array);
        HeapObject placed = new HeapObject(array, image, 0);
        placed.storeWithSnapshot(snapshots);

        // Another thread sets the elements that the device leaves at zero, so writing one back would show.
        Object expected = Array.newInstance(elementType, LENGTH);
        Object one = oneBit(elementType);
        for (int index = 0; index < LENGTH; index++) {
            System.arraycopy(one, 0, expected, index, 1);
            if (index % 5001 == 0) {
                System.arraycopy(one, 0, array, index, 1);
            } else {
                image.bytes()[ELEMENTS + index * bytes] = 1;
            }
        }
        placed.loadChanges();
        assertTrue(Objects.deepEquals(expected, array));
    }

    @Test
    void copiesAcrossTheWindowsOfALargeSegment(@TempDir Path folder) throws IOException {
        // The file is sparse, so only the pages around the two boundaries exist.
        Segment segment = new Segment(1, Files.createFile(folder.resolve("segment")), 1L << 20, 3L << 30);
        long[] values = new Random(1).longs(LENGTH).toArray();
        for (long boundary : new long[] {1L << 30, 2L << 30}) {
            long position = boundary - 100 * ELEMENTS;
            new HeapObject(values, segment, position).store();
            long[] loaded = new long[LENGTH];
            HeapObject placed = new HeapObject(loaded, segment, position);
            placed.load(0, LENGTH);
            assertArrayEquals(values, loaded);
            assertEquals(values[99 * ELEMENTS / Long.BYTES], segment.piece(boundary, Long.BYTES).getLong());
            assertEquals((1L << 20) + position + 48, placed.reference() * 16);
        }
        segment.discard();
    }

    /** Returns an array of one element, in which only the lowest bit is set. */
    private static Object oneBit(Class<?> elementType) {
        Object array = Array.newInstance(elementType, 1);
        InlineImage image = imageFor(array);
        image.bytes()[ELEMENTS] = 1;
        new HeapObject(array, image, 0).load(0, 1);
        return array;
    }

    private static InlineImage imageFor(Object array) {
        return new InlineImage(new byte[(int) HeapObject.footprint(array)]);
    }
}
