package conformance.objects;

import conformance.objects.elsewhere.Home;

/** Has all of {@link Home}'s methods by name, and overrides only the protected one. */
public class Abroad extends Home {
    int local() {
        return 3;
    }

    @Override
    protected int guarded() {
        return super.guarded() + inheritance++;
    }

    public int hidden() {
        return 3;
    }
}
