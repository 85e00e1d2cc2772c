package conformance.objects.elsewhere;

import conformance.objects.Abroad;

/** Overrides {@link Home}'s package-private method, past a superclass that could not. */
public final class Returned extends Abroad {
    @Override
    public int local() {
        return 4;
    }
}
