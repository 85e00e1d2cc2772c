package gpujit.internal.resume.samples;

/** Gives the samples a default and a static interface method to call. */
interface Greeter {
    default String greet() {
        return "default";
    }

    static String shout(String text) {
        return text + "!";
    }
}
