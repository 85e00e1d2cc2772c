package sample;

/** Fields, casts and virtual calls. Each cast guards one kind of use, which tests then take it from. */
final class Shapes {
    static Box shared;

    interface Sized {
        int size();

        default int twice() {
            return 2 * size();
        }
    }

    abstract static class Shape implements Sized {
        int weight;

        int heavier() {
            return weight + 1;
        }
    }

    static class Box extends Shape {
        int[] sides;
        Box inner;

        @Override
        public int size() {
            return sides[0] += weight;
        }

        private int secret() {
            return sides[1]++;
        }
    }

    static final class Crate extends Box {
        Box[] boxes;
        volatile long serial;

        @Override
        int heavier() {
            return super.heavier() + boxes.length;
        }
    }

    /** Where a Box has references, this has numbers. */
    static final class Dot {
        long first = 0x1234567823456789L;
        long second = 0x3456789a456789abL;

        long sum() {
            return first + second;
        }
    }

    private Shapes() {}

    private static Object either(Box box, Dot dot, int i) {
        dot.first = dot.second = 0x1234567823456789L;
        return i % 2 == 0 ? box : dot;
    }

    public static void receiver(Box box, Dot dot, int i) {
        ((Box) either(box, dot, i)).sides[0] = i;
    }

    public static void exactReceiver(Dot dot, int i) {
        ((Box) (Object) dot).sides[0] = i;
    }

    public static void virtualCall(Box box, Dot dot, int i) {
        ((Shape) either(box, dot, i)).size();
    }

    public static void interfaceCall(Box box, Dot dot, int i) {
        ((Sized) either(box, dot, i)).twice();
    }

    public static void privateCall(Box box, Dot dot, int i) {
        ((Box) either(box, dot, i)).secret();
    }

    public static void fieldStore(Box box, Dot dot, int i) {
        box.inner = (Box) either(box, dot, i);
        box.inner.inner.size();
    }

    public static void staticStore(Box box, Dot dot, int i) {
        shared = (Box) either(box, dot, i);
        shared.inner.size();
    }

    public static void argument(Box box, Dot dot, int i) {
        descend((Box) either(box, dot, i), i % 3);
    }

    private static int descend(Box box, int left) {
        return left == 0 ? box.sides[0]++ : descend(box.inner, left - 1) + 1;
    }

    public static void result(Box box, Dot dot, int i) {
        narrow(either(box, dot, i)).sides[0] = i;
    }

    private static Box narrow(Object object) {
        return (Box) object;
    }

    public static void array(Box[] boxes, Dot[] dots, int i) {
        Object[] chosen = i % 2 == 0 ? boxes : dots;
        ((Box[]) chosen)[i].sides[0] = i;
    }

    public static void loop(Box box, Dot dot, int i) {
        for (int step = 0; step < i % 4; step++) {
            box.sides[0]++;
            box = (Box) either(box, dot, step);
        }
    }

    public static void elements(Sized[] sized, Shape[] shapes, Crate crate, int[] out, int i) {
        Sized[] chosen = i % 3 == 0 ? sized : shapes;
        out[i] = chosen[i].twice() + shapes[i].heavier();
        if (sized[i] instanceof Crate other) {
            other.boxes[i] = crate;
            other.serial += i;
        }
        chosen[i] = crate;
    }

    public static void build(Box[] boxes, long[] out, int i) {
        Box made = i % 2 == 0 ? new Box() : new Crate();
        made.sides = new int[] {i, 2};
        made.inner = boxes[i];
        out[i] = made.size() + new Dot().sum();
        if (i % 3 == 0) {
            boxes[i] = made;
        }
    }
}
