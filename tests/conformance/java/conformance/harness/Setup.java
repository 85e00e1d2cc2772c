package conformance.harness;

/** Builds a kernel over fresh inputs. It is called once for each run, on the device or on the JVM. */
public interface Setup<K> {
    K build(Inputs in);
}
