package conformance.objects.elsewhere;

/** Methods of each kind of access, for subclasses in another package to override or fail to. */
public class Home {
    protected int inheritance = 7;

    /** Opens the package-private method up, so that a class in any package can override both. */
    public static class Opened extends Home {
        @Override
        public int local() {
            return 2;
        }
    }

    public int callAll() {
        return local() + 10 * guarded() + 100 * hidden();
    }

    int local() {
        return 1;
    }

    protected int guarded() {
        return 1;
    }

    private int hidden() {
        return 1;
    }
}
