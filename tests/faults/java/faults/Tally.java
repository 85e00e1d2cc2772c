package faults;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What callers saw of one kind of fault. */
final class Tally {
    private final Map<String, Integer> seen = new TreeMap<>();
    private int faults;

    void add(List<String> setbacks) {
        faults++;
        String first = setbacks.isEmpty() ? "the right result" : setbacks.get(0);
        seen.merge(first.replaceAll("/tmp/\\S+|\\b\\d{3,}", "_").replace('\n', ' '), 1, Integer::sum);
    }

    int faults() {
        return faults;
    }

    void print(String title) {
        System.out.printf("%s: %,d faults%n", title, faults);
        seen.forEach((message, count) -> System.out.printf("%7d  %s%n", count, message));
    }
}
