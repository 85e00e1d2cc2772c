package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Scenario.checkCalls;
import static conformance.objects.Support.each;

import conformance.harness.Deopts;
import gpujit.Kernel;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** One kernel is called again after a change to each thing that its code may have taken for granted. */
class SpecialisationTest {
    private static class Filter {
        int gain = 3;

        int apply(int value) {
            return value * gain;
        }
    }

    private static final class Clamp extends Filter {
        final long limit = Long.parseLong("500");

        @Override
        int apply(int value) {
            return (int) Math.min(super.apply(value), limit);
        }
    }

    private static final class Chain extends Filter {
        final Filter first;

        Chain(Filter first) {
            this.first = first;
        }

        @Override
        int apply(int value) {
            return first.apply(value) + gain;
        }
    }

    /** The first class to write a field that until then was only read. */
    private static final class Adaptive extends Filter {
        @Override
        int apply(int value) {
            return value * gain++;
        }
    }

    private static final class Pipeline {
        static Filter standard;
        static int[] offsets;

        Filter filter = new Filter();
        Pipeline inner;
        int[] source;
        int[] target;
        Object[] slots;
    }

    @Test
    void aFieldsValueAndClass() {
        checkCalls((in, calls) -> {
            Pipeline pipeline = new Pipeline();
            pipeline.target = in.ints(N);
            Kernel kernel = i -> pipeline.target[i] = pipeline.filter.apply(i);
            calls.forEach(N, kernel);
            pipeline.filter.gain = -7;
            pipeline.target = in.ints(N + 5);
            calls.forEach(N, kernel);
            for (Filter next : new Filter[] {new Clamp(), new Chain(new Clamp()), new Chain(new Chain(new Filter())),
                new Filter()}) {
                pipeline.filter = next;
                calls.forEach(N, kernel);
            }
        });
    }

    @Test
    void aLinkInAChainOfFieldsBecomesNull() {
        checkCalls((in, calls) -> {
            Pipeline outer = new Pipeline();
            int[] out = in.ints(N);
            Kernel kernel = i -> out[i] += i % 200 == 0 ? outer.inner.source[i] : outer.inner == null ? 1 : 2;
            Deopts nulls = Deopts.where("null_check", i -> i % 200 == 0);
            calls.forEach(N, nulls, kernel);
            outer.inner = new Pipeline();
            calls.forEach(N, nulls, kernel);
            outer.inner.source = in.ints(N);
            calls.forEach(N, kernel);
            outer.inner = null;
            calls.forEach(N, nulls, kernel);
        });
    }

    @Test
    void twoFieldsAStaticAndACapturedArrayBecomeOne() {
        checkCalls((in, calls) -> {
            int[] captured = in.ints(N);
            Pipeline pipeline = new Pipeline();
            Kernel kernel = i -> {
                int before = pipeline.source[i] + Pipeline.offsets[i];
                pipeline.target[i] = i;
                captured[i] += before ^ pipeline.source[i] + 3 * Pipeline.offsets[i];
            };
            calls.watchStatics(Pipeline.class);
            Pipeline.standard = null;
            int[][] arrays = {captured, in.ints(N), in.ints(N), in.ints(N)};
            for (int[] choice : new int[][] {{1, 2, 3}, {1, 1, 3}, {1, 2, 2}, {0, 0, 0}, {1, 2, 3}}) {
                pipeline.source = arrays[choice[0]];
                pipeline.target = arrays[choice[1]];
                Pipeline.offsets = arrays[choice[2]];
                calls.forEach(N, kernel);
            }
        });
    }

    @Test
    void twoObjectsBecomeOne() {
        checkCalls((in, calls) -> {
            Pipeline pipeline = new Pipeline();
            Filter captured = new Filter();
            int[] out = in.ints(1);
            Kernel kernel = i -> {
                int before = pipeline.filter.gain;
                captured.gain += 10;
                out[i] = pipeline.filter.gain - before + (pipeline.filter == captured ? 100 : 0);
            };
            calls.forEach(1, kernel);
            pipeline.filter = captured;
            calls.forEach(1, kernel);
        });
    }

    @Test
    void anObjectBecomesItsOwnField() {
        checkCalls((in, calls) -> {
            Pipeline pipeline = new Pipeline();
            pipeline.source = in.ints(N);
            int[] out = in.ints(N);
            Kernel kernel = i -> {
                Pipeline stage = pipeline;
                for (int depth = 0; depth < 50 && stage != null; depth++) {
                    out[i] += stage.source[i];
                    stage = stage.inner;
                }
            };
            calls.forEach(N, kernel);
            pipeline.inner = pipeline;
            calls.forEach(N, kernel);
        });
    }

    @Test
    void aStaticFieldsClass() {
        checkCalls((in, calls) -> {
            int[] out = in.ints(N);
            for (Filter next : new Filter[] {new Filter(), new Clamp(), null}) {
                Pipeline.standard = next;
                calls.forEach(N, i -> out[i] = Pipeline.standard == null ? -i : Pipeline.standard.apply(i));
            }
        });
    }

    @Test
    void newSubclassesArriveInAnArray() {
        checkCalls((in, calls) -> {
            Filter[] filters = each(Filter[]::new, i -> new Filter());
            int[] out = in.ints(N);
            Kernel kernel = i -> out[i] += filters[i].apply(i) + filters[i].gain;
            calls.forEach(N, kernel);
            filters[N - 1] = new Clamp();
            calls.forEach(N, kernel);
            filters[77] = new Chain(new Adaptive());
            filters[78] = new Adaptive();
            calls.forEach(N, kernel);
            Arrays.fill(filters, new Filter());
            calls.forEach(N, kernel);
        });
    }

    @Test
    void aNewSubclassWritesAFieldThatWasPassedAsAnArgument() {
        checkCalls((in, calls) -> {
            Pipeline pipeline = new Pipeline();
            Filter[] filters = {pipeline.filter};
            int[] out = in.ints(1);
            Kernel kernel = i -> out[i] = pipeline.filter.gain + filters[i].apply(10) + 1000 * pipeline.filter.gain;
            calls.forEach(1, kernel);
            pipeline.filter = new Adaptive();
            filters[0] = pipeline.filter;
            calls.forEach(1, kernel);
        });
    }

    @Test
    void aFieldThatOnlyResumedCodeWrites() {
        checkCalls((in, calls) -> {
            Pipeline pipeline = new Pipeline();
            pipeline.target = in.ints(2);
            Kernel kernel = i -> {
                pipeline.target[0] += pipeline.filter.gain;
                Thread.onSpinWait();
                pipeline.filter = new Clamp();
                pipeline.filter.gain += pipeline.target[0];
                pipeline.target[1] = pipeline.filter.gain;
            };
            calls.forEach(1, Deopts.all("call"), kernel);
            calls.forEach(1, Deopts.all("call"), kernel);
        });
    }

    @Test
    void anArraysClassNarrows() {
        checkCalls((in, calls) -> {
            Pipeline pipeline = new Pipeline();
            Kernel kernel = i -> pipeline.slots[i] = i % 250 == 0 ? pipeline.filter : null;
            pipeline.slots = new Object[N];
            calls.forEach(N, kernel);
            pipeline.slots = new Clamp[N];
            calls.forEach(N, Deopts.where("store_check", i -> i % 250 == 0), kernel);
            pipeline.filter = new Clamp();
            calls.forEach(N, kernel);
        });
    }

    @Test
    void objectsMadeByOneCallAreOldInTheNext() {
        checkCalls((in, calls) -> {
            Filter[] filters = each(Filter[]::new, i -> new Filter());
            int[] out = in.ints(N);
            for (int round = 0; round < 3; round++) {
                calls.forEach(N, i -> {
                    out[i] += filters[i].apply(i);
                    filters[i] = i % 3 == 0 ? new Chain(filters[i]) : i % 3 == 1 ? new Adaptive() : filters[i];
                });
            }
        });
    }
}
