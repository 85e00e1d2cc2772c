import java.util.Optional;

/**
 * What one contender made of one workload. It passes from {@link Trial} to {@link Bench} as a line of text.
 *
 * @param note beside a timing, which variant was the fastest, if there are several; without one, why not
 */
record Result(Contender contender, Optional<Timing> timing, String note) {
    private static final String SEPARATOR = "\t";

    static Result timed(Contender contender, Timing timing, String variant) {
        return new Result(contender, Optional.of(timing), variant);
    }

    static Result untimed(Contender contender, String reason) {
        return new Result(contender, Optional.empty(), reason);
    }

    static Result parse(String line) {
        String[] fields = line.split(SEPARATOR, -1);
        Contender contender = Contender.valueOf(fields[0]);
        return fields.length == 2 ? untimed(contender, fields[1])
                : timed(contender, new Timing(Double.parseDouble(fields[2]), Double.parseDouble(fields[3])), fields[1]);
    }

    String line() {
        return contender + SEPARATOR + note.replaceAll("\\s", " ")
                + timing.map(times -> SEPARATOR + times.median() + SEPARATOR + times.spread()).orElse("");
    }

    @Override
    public String toString() {
        return timing.map(times -> note.isEmpty() ? times.toString() : note + ": " + times).orElse(note);
    }
}
