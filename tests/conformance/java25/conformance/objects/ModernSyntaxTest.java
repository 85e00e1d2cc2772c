package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Scenario.check;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveEverySeventh;

import conformance.harness.Deopts;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What Java 25 has and Java 17 lacks. */
class ModernSyntaxTest {
    private sealed interface Term {
    }

    private record Literal(long value) implements Term {
    }

    private record Negation(Term operand) implements Term {
    }

    private record Addition(Term left, Term right) implements Term {
    }

    private enum Symbol implements Term {
        ZERO, ONE, MANY
    }

    private record Share(int whole, int parts) {
        @Override
        public int whole() {
            return whole / parts;
        }
    }

    private static Term term(int seed) {
        return switch (seed % 4) {
            case 0 -> new Literal(seed % 3);
            case 1 -> Symbol.values()[seed % 3];
            case 2 -> new Negation(term(seed / 4));
            default -> new Addition(term(seed / 4), term(seed / 8));
        };
    }

    private static Term simplify(Term term) {
        return switch (term) {
            case Negation(Negation(var inner)) -> simplify(inner);
            case Negation(Literal(long value)) -> new Literal(-value);
            case Addition(Literal(var left), Literal(var right)) -> new Literal(left + right);
            case Addition(Literal(var zero), Term right) when zero == 0 -> simplify(right);
            case Addition(var left, var right) -> new Addition(simplify(left), simplify(right));
            case Symbol.ZERO -> new Literal(0);
            case Negation(_), Literal _, Symbol _ -> term;
        };
    }

    @Test
    void recordPatternsOverASealedInterface() {
        check(203, Deopts.NONE, in -> {
            Term[] terms = each(Term[]::new, ModernSyntaxTest::term);
            return i -> terms[i] = simplify(i % 3 == 0 ? new Negation(terms[i]) : terms[i]);
        });
    }

    @Test
    void typePatternsWithGuardsAndNull() {
        check(EVERY_SEVENTH, in -> {
            Object[] objects = {null, 5, 500, "text", "", new int[3], Symbol.ONE, 2.5};
            int[] out = in.ints(N);
            return i -> out[i] += switch (objects[i % 8]) {
                case null -> leaveEverySeventh(i);
                case Integer whole when ++out[i] + leaveEverySeventh(i) > whole -> 1;
                case Integer whole -> whole;
                case String text when text.length() > leaveEverySeventh(i) % 2 -> 2;
                case CharSequence _ -> 3;
                case int[] array -> array.length + leaveEverySeventh(i);
                default -> -leaveEverySeventh(i);
            };
        });
    }

    @Test
    void constantsAmongPatterns() {
        check(in -> {
            String[] words = {"a", "b", "cc", null};
            int[] out = in.ints(N);
            return i -> {
                out[i] = switch (words[i % 4]) {
                    case "a" -> 1;
                    case String word when word.length() == 2 -> 2;
                    case null, default -> 3;
                };
                out[i] += switch (Symbol.values()[i % 3]) {
                    case ONE -> 10;
                    case Symbol symbol when symbol.ordinal() > i % 2 -> 20;
                    case Symbol _ -> 30;
                };
                out[i] += switch (Integer.valueOf(i % 200)) {
                    case 7, 150 -> 100;
                    case Integer whole when whole > 180 -> 200;
                    default -> 300;
                };
            };
        });
    }

    @Test
    void anAccessorThatFailsInAPattern() {
        check(Deopts.where("zero_divisor", i -> i % 400 == 0), in -> {
            int[] out = in.ints(N);
            return i -> {
                Object share = new Share(out[i]++, i % 400);
                out[i] += share instanceof Share(int whole, int parts) ? whole + parts : 0;
            };
        });
    }

    @Test
    void newerMethodsOfTheJdk() {
        check(in -> {
            List<List<Integer>> lists = List.of(List.of(1), List.of(2, 3, 4), new ArrayList<>(List.of(5, 6)));
            long[] out = in.longs(N);
            return i -> out[i] = lists.get(i % 3).getFirst() + 10 * lists.get(i % 3).getLast()
                    + 100L * Math.ceilDiv(i - 500, 7) + Math.unsignedMultiplyHigh(out[i], -i);
        });
    }
}
