package sample;

import java.util.List;
import java.util.Objects;

/** The records in {@code Rebuildable} can be made again from their fields, and those in {@code Refused} cannot. */
final class Records {
    static int made;

    record Mixed(byte small, long large, float single, double twice, String name) {}

    interface Rebuildable {
        record Empty() {}

        record Validating(double low, double high, int[] values, String name) {
            public Validating {
                Objects.requireNonNull(values, "values");
                double width = Math.abs(high - low);
                if (Double.isNaN(width) || low > high || values.length == 0 || name.isEmpty()) {
                    made++;
                    throw new IllegalArgumentException("from " + low + " to " + values[0]);
                }
                assert width < 100;
            }
        }

        record Explicit(long count, String name, int[] values) {
            public Explicit(long count, String name, int[] values) {
                this.name = Objects.requireNonNull(name, "name");
                if (count < 0) {
                    throw new IllegalArgumentException();
                }
                values = Objects.requireNonNull(values);
                this.values = values;
                this.count = count;
            }
        }

        record Overloaded(int value) {
            Overloaded() {
                this(made++);
            }
        }
    }

    interface Refused {
        record Doubling(int value) {
            public Doubling {
                value *= 2;
            }
        }

        record Incrementing(int value) {
            public Incrementing {
                value++;
            }
        }

        record Swapping(int left, int right) {
            public Swapping(int left, int right) {
                this.left = right;
                this.right = left;
            }
        }

        record Choosing(int value) {
            public Choosing(int value) {
                this.value = value < 0 ? 0 : value;
            }
        }

        record Counting(int value) {
            public Counting {
                made = value;
            }
        }

        record ReadingStatic(int value) {
            public ReadingStatic {
                Objects.checkIndex(value, made);
            }
        }

        record ReadingElement(int[] values) {
            public ReadingElement {
                Objects.checkIndex(values[0], 10);
            }
        }

        record WritingElement(int[] values) {
            public WritingElement {
                values[0] = 1;
            }
        }

        record Calling(List<String> names) {
            public Calling {
                Objects.checkIndex(0, names.size());
            }
        }

        record Random(int value) {
            public Random {
                Objects.checkIndex(value, (int) (10 * Math.random()));
            }
        }

        record Inexact(double angle) {
            public Inexact {
                if (Math.sin(angle) > 0.5) {
                    throw new IllegalArgumentException();
                }
            }
        }

        record Catching(int value) {
            public Catching {
                try {
                    Objects.checkIndex(value, 10);
                } catch (IndexOutOfBoundsException outside) {
                    made++;
                }
            }
        }
    }
}
