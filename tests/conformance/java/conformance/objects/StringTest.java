package conformance.objects;

import static conformance.harness.Conformance.N;
import static conformance.harness.Scenario.check;
import static conformance.objects.Support.EVERY_SEVENTH;
import static conformance.objects.Support.bit;
import static conformance.objects.Support.digest;
import static conformance.objects.Support.each;
import static conformance.objects.Support.leaveEverySeventh;

import conformance.harness.Deopts;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Strings are read on the device. */
class StringTest {
    /** "Aa" and "BB" have one hash code, and so have the empty string and "\0". */
    private static final String[] WORDS = {"", "\0", "a", "Aa", "BB", "AaBB", "abc", "abcabc", " \t", "caf\u00e9",
        "\uffff\u4e2d", "x\ud83d\ude00y", "\ud83d"};
    private static final int PAIRS = WORDS.length * WORDS.length;

    private static String[] copiesOfWords() {
        return each(String[]::new, i -> new String(WORDS[i % WORDS.length].toCharArray()));
    }

    @Test
    void charactersOfOneString() {
        check(in -> {
            String text = String.join("", WORDS);
            char[] out = in.chars(N);
            return i -> out[i] = text.charAt(i % text.length());
        });
    }

    @Test
    void questionsAboutOneString() {
        check(PAIRS, Deopts.NONE, in -> {
            String[] words = copiesOfWords();
            long[] out = in.longs(N);
            char[][] letters = new char[N][];
            return i -> {
                String word = words[i];
                CharSequence sequence = word;
                int from = i / WORDS.length - 3;
                out[i] = digest(word.length(), bit(word.isEmpty()), word.hashCode(), sequence.length(),
                        word.indexOf('b'), word.indexOf('a', from), word.indexOf(0xDE00), word.indexOf(0),
                        word.lastIndexOf('c'), word.lastIndexOf('a', from), bit(word.toString() == word),
                        from >= 0 && from < word.length() ? word.codePointAt(from) + sequence.charAt(from) : 0);
                letters[i] = word.toCharArray();
                word.getChars(word.length() / 2, word.length(), letters[i], 0);
            };
        });
    }

    @Test
    void questionsAboutEveryPair() {
        check(PAIRS, Deopts.NONE, in -> {
            String[] words = copiesOfWords();
            long[] out = in.longs(N);
            return i -> {
                String word = words[i];
                String other = WORDS[i / WORDS.length];
                out[i] = digest(bit(word.equals(other)), bit(word.equals(null)), bit(word.equals(out)),
                        word.compareTo(other), bit(word.startsWith(other)), bit(word.startsWith(other, i % 5 - 1)),
                        bit(word.endsWith(other)), word.indexOf(other), word.indexOf(other, i % 9 - 1),
                        word.lastIndexOf(other), word.lastIndexOf(other, i % 9 - 1),
                        bit(word.regionMatches(i % 4 - 1, other, i % 3, i % 5 - 1)),
                        bit(word.contains(other)), bit(word == other));
            };
        });
    }

    @Test
    void aSwitchWithCollidingHashCodes() {
        check(in -> {
            String[] words = copiesOfWords();
            int[] out = in.ints(N);
            return i -> out[i] = switch (words[i]) {
                case "Aa" -> 1;
                case "BB", "abc" -> 2;
                case "BBAa" -> 3;
                case "\0" -> 4;
                case "x\ud83d\ude00y", "caf\u00e9" -> 5;
                default -> -1;
            };
        });
    }

    @Test
    void literalsKeepTheirIdentity() {
        check(EVERY_SEVENTH, in -> {
            String captured = "abc";
            String copy = new String(captured);
            Object[] out = new Object[N];
            int[] same = in.ints(N);
            return i -> {
                String chosen = i % 4 == 0 ? "abc" : i % 4 == 1 ? copy : i % 4 == 2 ? "" : "only \0 here \ud83d";
                same[i] = bit(chosen == captured) + 2 * bit(chosen == WORDS[0]);
                leaveEverySeventh(i);
                same[i] += 4 * bit(chosen == "abc");
                out[i] = chosen;
            };
        });
    }

    @Test
    void theNamesOfEnumConstants() {
        check(in -> {
            TimeUnit[] units = TimeUnit.values();
            Object[] out = new Object[N];
            long[] answers = in.longs(N);
            return i -> {
                TimeUnit unit = units[i % units.length];
                out[i] = i % 2 == 0 ? unit.name() : unit.toString();
                answers[i] = digest(unit.name().length(), unit.ordinal(), unit.compareTo(TimeUnit.SECONDS),
                        bit(unit.equals(TimeUnit.DAYS)));
            };
        });
    }

    /** The device has no tables for the rest of Unicode. */
    @Test
    void theClassesOfLatin1Characters() {
        check(300, Deopts.where("call", i -> i > 255), in -> {
            long[] out = in.longs(N);
            return i -> {
                char letter = (char) i;
                out[i] = digest(bit(Character.isDigit(letter)), bit(Character.isUpperCase(letter)),
                        bit(Character.isLowerCase(letter)), bit(Character.isLetter(letter)),
                        bit(Character.isAlphabetic(letter)), bit(Character.isLetterOrDigit(letter)),
                        bit(Character.isWhitespace(letter)), Character.toLowerCase(letter),
                        Character.toUpperCase(letter), Character.digit(letter, 16), Character.digit(letter, i % 39));
            };
        });
    }

    @Test
    void surrogates() {
        check(in -> {
            long[] out = in.longs(N);
            return i -> {
                char unit = (char) (0xD800 + 4 * i - 400 - i % 2);
                out[i] = digest(bit(Character.isHighSurrogate(unit)), bit(Character.isLowSurrogate(unit)),
                        Character.toCodePoint(unit, (char) (0xDC00 + i)));
            };
        });
    }

    @Test
    void anIndexOutOfBounds() {
        check(Deopts.where("call", i -> i % 300 < 2), in -> {
            String text = "text";
            int[] out = in.ints(N);
            return i -> out[i] = ++out[i] + text.charAt(i % 300 == 0 ? -1 : i % 300 == 1 ? 4 : i % 4);
        });
    }

    @Test
    void aSearchForMoreThanOneCharLeavesTheDevice() {
        check(PAIRS, Deopts.where("call", i -> i % 3 != 0), in -> {
            String[] words = copiesOfWords();
            int[] sought = {0xFFFF, 0x1F600, -1};
            int[] out = in.ints(N);
            return i -> out[i] = words[i].indexOf(sought[i % 3]) + 10 * words[i].lastIndexOf(sought[i % 3]);
        });
    }

    @Test
    void makingAStringLeavesTheDevice() {
        check(Deopts.where("call", i -> i % 20 < 2), in -> {
            String[] words = copiesOfWords();
            return i -> words[i] = i % 20 == 0 ? words[i] + i : i % 20 == 1 ? words[i].repeat(2) : words[i];
        });
    }
}
