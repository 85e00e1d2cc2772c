/** A way to run a workload. One that has a {@code folder} is a peer, whose programs run.py leaves there. */
enum Contender {
    STREAM("Parallel stream", null),
    KEPT("gpujit, arrays kept", null),
    COPIES("gpujit, with copies", null),
    ISPC("ISPC, AVX2", "ispc"),
    ISPC_AVX512("ISPC, AVX-512", "ispc-avx512"),
    APARAPI("Aparapi on PoCL", "aparapi");

    final String title;
    final String folder;

    Contender(String title, String folder) {
        this.title = title;
        this.folder = folder;
    }
}
