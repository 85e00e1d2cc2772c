package conformance.harness;

/** Builds a kernel over fresh inputs. It is called once for the device and once for the JVM. */
public interface Setup<K> {
    K build(Inputs in);
}
