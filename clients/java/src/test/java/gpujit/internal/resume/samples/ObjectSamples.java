package gpujit.internal.resume.samples;

import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** Fields, constructors, every kind of call, constants and monitors. */
public final class ObjectSamples extends AbstractList<String> implements Greeter {
    private static long total;

    private boolean flag;
    private byte small;
    private char letter;
    private long wide;
    private double real;
    private int count;

    private record Pair(int first, String second) {
    }

    ObjectSamples() {
    }

    private ObjectSamples(byte small, boolean flag) {
        this.small = small;
        this.flag = flag;
    }

    @Override
    public String get(int index) {
        return "element " + index;
    }

    @Override
    public int size() {
        return 2;
    }

    @Override
    public String toString() {
        return "overridden";
    }

    @Override
    public String greet() {
        return "overridden";
    }

    private short narrow(char value, long offset) {
        return (short) (value + offset);
    }

    void fields(List<Object> log) {
        total = 1L << 50;
        flag = !flag;
        letter--;
        Collections.addAll(log, total++, total, flag, small -= 100, (int) letter, wide++, wide, real -= 0.5, count++,
                ++modCount);
    }

    static void constructors(List<Object> log) {
        ObjectSamples made = new ObjectSamples((byte) -3, log.isEmpty());
        Collections.addAll(log, made.small, made.flag, new Pair(1, new String(new char[] {'a'})).toString());
        new StringBuilder();
    }

    void calls(List<Object> log) {
        Greeter greeter = this;
        Collections.addAll(log, narrow('\uFFFF', 1 << 20), super.toString(), toString(), Greeter.super.greet(),
                greeter.greet(), Greeter.shout("a"), String.format("%s %s", 1, 2), Arrays.asList((Object) null).size());
    }

    void signaturePolymorphicCalls(List<Object> log) throws Throwable {
        MethodHandle max = MethodHandles.lookup()
                .findStatic(Math.class, "max", MethodType.methodType(long.class, long.class, long.class));
        VarHandle counter = MethodHandles.lookup().findVarHandle(ObjectSamples.class, "count", int.class);
        Collections.addAll(log, (long) max.invokeExact(3L, 4L), max.invoke(5, 2), (int) counter.getAndAdd(this, 9),
                counter.compareAndSet(this, 9, 10), count);
    }

    void callerSensitiveCalls(List<Object> log) throws ReflectiveOperationException {
        count = 12;
        Collections.addAll(log, Class.forName(Greeter.class.getName()) == Greeter.class,
                MethodHandles.lookup().lookupClass().getName(), ObjectSamples.class.getDeclaredField("count").get(this),
                ObjectSamples.class.getDeclaredMethod("narrow", char.class, long.class).invoke(this, 'a', 1L));
    }

    void dynamicCalls(List<Object> log) {
        int offset = log.size() + 3;
        IntUnaryOperator add = x -> x + offset + count;
        Supplier<List<String>> create = ArrayList::new;
        Supplier<String> serializable = (Supplier<String> & Serializable) this::greet;
        Collections.addAll(log, add.applyAsInt(4), create.get(), serializable.get(),
                "mixed " + offset + 'c' + flag + small + 1.5f + wide + null + "\u0001");
    }

    static void constantsAndTypeTests(List<Object> log) {
        Object text = "interned";
        Object absent = null;
        Collections.addAll(log, text == new String("interned").intern(), text != log, int[][].class, String.class,
                123_456, 1L << 33, 0.1f, 0.1, text instanceof CharSequence, text instanceof int[],
                absent instanceof Object, absent == null, text != null);
    }

    static void monitors(List<Object> log) {
        Object outer = new Object();
        Object inner = new Object();
        for (int i = 0; i < 100_000; i++) {
            synchronized (outer) {
                total++;
            }
        }
        try {
            synchronized (outer) {
                synchronized (inner) {
                    synchronized (outer) {
                        outer.notifyAll();
                    }
                    Collections.addAll(log, Thread.holdsLock(outer), Thread.holdsLock(inner));
                }
                log.add(Thread.holdsLock(inner));
                throw new IllegalStateException("inside");
            }
        } finally {
            log.add(Thread.holdsLock(outer));
        }
    }

    synchronized void synchronizedMethod(List<Object> log) {
        log.add(Thread.holdsLock(this));
    }

    static synchronized void synchronizedStaticMethod(List<Object> log) {
        log.add(Thread.holdsLock(ObjectSamples.class));
    }
}
