package gpujit.internal.kernel.elsewhere;

import gpujit.internal.kernel.DispatchTest;

/** Subclasses in another package. */
public final class Outsider {
    /** Its method only looks like an override. */
    public static class OfBase extends DispatchTest.Base {
        public void local(int i) {
            DispatchTest.note(OfBase.class);
        }
    }

    /** Its method overrides the base's too, by way of the one between. */
    public static class OfWidening extends DispatchTest.Widening {
        @Override
        public void local(int i) {
            DispatchTest.note(OfWidening.class);
        }
    }
}
