package io.weir.cli.internal.filter;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads SQL's words, symbols, numbers and quoted text, from left to right. */
final class Tokens {
    private static final String WORD_PART = "[\\p{L}\\p{M}\\p{N}_$]";
    private static final Pattern WORD = Pattern.compile(WORD_PART + "+");
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?+(?:[0-9]++\\.?+[0-9]*+|\\.[0-9]++)(?:[eE][+-]?[0-9]++)?+(?!" + WORD_PART + ")");
    private static final int QUOTED_CONTEXT = 30;

    private final String text;
    private int at;

    Tokens(String text) {
        this.text = text;
    }

    boolean atEnd() {
        skipSpace();
        return at == text.length();
    }

    boolean acceptKeyword(String keyword) {
        int start = at;
        if (keyword.equalsIgnoreCase(word())) {
            return true;
        }
        at = start;
        return false;
    }

    void expectKeyword(String keyword) {
        if (!acceptKeyword(keyword)) {
            throw expected(keyword);
        }
    }

    boolean accept(String symbol) {
        skipSpace();
        boolean found = text.startsWith(symbol, at);
        at += found ? symbol.length() : 0;
        return found;
    }

    void expect(String symbol) {
        if (!accept(symbol)) {
            throw expected("'" + symbol + "'");
        }
    }

    @Nullable
    String word() {
        return next(WORD);
    }

    @Nullable
    String number() {
        return next(NUMBER);
    }

    /** Text in single quotes. */
    @Nullable
    String string() {
        return quoted("'");
    }

    /** A name in backticks or double quotes. */
    @Nullable
    String quotedName() {
        String name = quoted("`");
        return name != null ? name : quoted("\"");
    }

    /** Everything before the next {@code symbol}, or else the rest, without the space around it. */
    String upTo(char symbol) {
        int start = at;
        int end = text.indexOf(symbol, at);
        at = end < 0 ? text.length() : end;
        return text.substring(start, at).strip();
    }

    IllegalArgumentException expected(String what) {
        String place =
                atEnd() ? "the end" : "'" + text.substring(at, Math.min(text.length(), at + QUOTED_CONTEXT)) + "'";
        return new IllegalArgumentException("Expected %s at %s.".formatted(what, place));
    }

    private @Nullable String quoted(String quote) {
        if (!accept(quote)) {
            return null;
        }
        int end = text.indexOf(quote, at);
        while (end >= 0 && text.startsWith(quote, end + 1)) {
            end = text.indexOf(quote, end + 2);
        }
        if (end < 0) {
            at = text.length();
            throw expected("a closing " + quote);
        }
        String content = text.substring(at, end).replace(quote + quote, quote);
        at = end + 1;
        return content;
    }

    private @Nullable String next(Pattern pattern) {
        skipSpace();
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher.group();
    }

    private void skipSpace() {
        while (at < text.length()
                && (Character.isWhitespace(text.charAt(at)) || Character.isSpaceChar(text.charAt(at)))) {
            at++;
        }
    }
}
