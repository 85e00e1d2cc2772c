import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Runs and times one of {@link AparapiKernels} on PoCL, with its arrays kept there, as PeerFiles.java describes. */
public final class AparapiPeer {
    private static final int FIRST_ARRAY = 4;

    /** What the kernel may learn of the problem's size. */
    final int size;
    private final String[] arguments;
    private final List<Object> arrays = new ArrayList<>();

    private AparapiPeer(String[] arguments) {
        this.arguments = arguments;
        this.size = Integer.parseInt(arguments[FIRST_ARRAY - 1]);
    }

    /** Takes {@code KERNEL RUNS ITEMS SIZE ARRAY...}. */
    public static void main(String[] arguments) throws IOException {
        AparapiPeer peer = new AparapiPeer(arguments);
        Kernel kernel = AparapiKernels.named(arguments[0], peer);
        OpenCLDevice pocl = OpenCLDevice.listDevices(Device.TYPE.CPU).stream()
                .filter(device -> device.getOpenCLPlatform().getName().equals("Portable Computing Language"))
                .findFirst().orElseThrow(() -> new IllegalStateException("Aparapi finds no PoCL"));
        Range range = Range.create(pocl, Integer.parseInt(arguments[2]), AparapiKernels.GROUP_SIZE);
        kernel.setExplicit(true);
        StringBuilder line = new StringBuilder("PoCL");
        for (int run = Integer.parseInt(arguments[1]); run > 0; run--) {
            long start = System.nanoTime();
            kernel.execute(range);
            line.append(' ').append(System.nanoTime() - start);
            if (!kernel.isRunningCL()) {
                throw new IllegalStateException("Aparapi fell back to Java");
            }
        }
        peer.writeArrays(kernel);
        System.out.println(line);
    }

    float[] nextFloats() throws IOException {
        ByteBuffer bytes = read(arrays.size());
        float[] array = new float[bytes.capacity() / Float.BYTES];
        bytes.asFloatBuffer().get(array);
        arrays.add(array);
        return array;
    }

    double[] nextDoubles() throws IOException {
        ByteBuffer bytes = read(arrays.size());
        double[] array = new double[bytes.capacity() / Double.BYTES];
        bytes.asDoubleBuffer().get(array);
        arrays.add(array);
        return array;
    }

    int[] nextInts() throws IOException {
        ByteBuffer bytes = read(arrays.size());
        int[] array = new int[bytes.capacity() / Integer.BYTES];
        bytes.asIntBuffer().get(array);
        arrays.add(array);
        return array;
    }

    private ByteBuffer read(int index) throws IOException {
        return ByteBuffer.wrap(Files.readAllBytes(Paths.get(arguments[FIRST_ARRAY + index])))
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    private void writeArrays(Kernel kernel) throws IOException {
        for (int index = 0; index < arrays.size(); index++) {
            Object array = arrays.get(index);
            ByteBuffer bytes = read(index);
            if (array instanceof float[]) {
                kernel.get((float[]) array);
                bytes.asFloatBuffer().put((float[]) array);
            } else if (array instanceof double[]) {
                kernel.get((double[]) array);
                bytes.asDoubleBuffer().put((double[]) array);
            } else {
                kernel.get((int[]) array);
                bytes.asIntBuffer().put((int[]) array);
            }
            Files.write(Paths.get(arguments[FIRST_ARRAY + index]), bytes.array());
        }
    }
}
