package io.weir.store.data;

import io.weir.store.data.DataType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads types and column declarations in SQL's spelling. */
final class TypeParser {
    private static final int MAX_DEPTH = 100;
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$]+");
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,10}");

    private final String text;
    private int at;
    private int depth;

    private TypeParser(String text) {
        this.text = text;
    }

    static DataType type(String text) {
        TypeParser parser = new TypeParser(text);
        return parser.whole(parser.nextType());
    }

    static List<Field> fields(String text) {
        TypeParser parser = new TypeParser(text);
        return parser.whole(parser.nextFields());
    }

    static String quote(String name) {
        return WORD.matcher(name).matches() ? name : "`" + name.replace("`", "``") + "`";
    }

    private <T> T whole(T parsed) {
        skipSpace();
        if (at < text.length()) {
            throw expected("the end");
        }
        return parsed;
    }

    private List<Field> nextFields() {
        List<Field> fields = new ArrayList<>();
        do {
            fields.add(Field.of(nextName(), nextType()));
        } while (accept(','));
        return List.copyOf(fields);
    }

    private String nextName() {
        if (accept('`')) {
            return restOfQuoted('`');
        }
        return accept('"') ? restOfQuoted('"') : next(WORD, "a column name (quote an unusual one in backticks)");
    }

    private String restOfQuoted(char quote) {
        StringBuilder name = new StringBuilder();
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (c == quote) {
                if (at == text.length() || text.charAt(at) != quote) {
                    return name.toString();
                }
                at++;
            }
            name.append(c);
        }
        throw expected("a closing " + quote);
    }

    private DataType nextType() {
        if (++depth > MAX_DEPTH) {
            throw expected("at most " + MAX_DEPTH + " levels of nesting");
        }
        DataType type = nextNullableType();
        depth--;
        if (accept("NOT", "NULL")) {
            return type.notNull();
        }
        accept("NULL");
        return type;
    }

    private DataType nextNullableType() {
        int start = at;
        return switch (next(WORD, "a type").toUpperCase(Locale.ROOT)) {
            case "BOOLEAN", "BOOL" -> DataType.BOOLEAN;
            case "TINYINT" -> DataType.TINYINT;
            case "SMALLINT" -> DataType.SMALLINT;
            case "INT", "INTEGER" -> DataType.INT;
            case "BIGINT" -> DataType.BIGINT;
            case "FLOAT", "REAL" -> DataType.FLOAT;
            case "DOUBLE" -> {
                accept("PRECISION");
                yield DataType.DOUBLE;
            }
            case "DECIMAL", "DEC", "NUMERIC" -> restOfDecimal();
            case "STRING", "TEXT" -> DataType.STRING;
            case "BYTES" -> DataType.BYTES;
            case "CHAR" -> DataType.sized(Kind.CHAR, sizeOr(1));
            case "BINARY" -> DataType.sized(Kind.BINARY, sizeOr(1));
            case "VARCHAR" -> DataType.sized(Kind.VARCHAR, sizeOr(DataType.UNBOUNDED));
            case "VARBINARY" -> DataType.sized(Kind.VARBINARY, sizeOr(DataType.UNBOUNDED));
            case "DATE" -> DataType.DATE;
            case "TIME" -> DataType.time(sizeOr(0));
            case "TIMESTAMP" -> restOfTimestamp();
            case "TIMESTAMP_LTZ", "TIMESTAMPTZ" -> DataType.timestampLtz(sizeOr(6));
            case "ARRAY" -> bracketed(() -> DataType.array(nextType()));
            case "MAP" -> bracketed(this::restOfMap);
            case "ROW", "STRUCT" -> bracketed(() -> DataType.row(nextFields()));
            default -> {
                at = start;
                throw expected("a type such as BIGINT, STRING, DECIMAL(10, 2), TIMESTAMP(3) or ARRAY<INT>");
            }
        };
    }

    private DataType restOfDecimal() {
        if (!accept('(')) {
            return DataType.decimal(10, 0);
        }
        int precision = nextNumber();
        int scale = accept(',') ? nextNumber() : 0;
        expect(')');
        return DataType.decimal(precision, scale);
    }

    private DataType restOfTimestamp() {
        int precision = sizeOr(6);
        if (accept("WITH", "LOCAL", "TIME", "ZONE")) {
            return DataType.timestampLtz(precision);
        }
        accept("WITHOUT", "TIME", "ZONE");
        return DataType.timestamp(precision);
    }

    private DataType restOfMap() {
        DataType key = nextType();
        expect(',');
        return DataType.map(key, nextType());
    }

    private DataType bracketed(Supplier<DataType> inside) {
        boolean round = accept('(');
        if (!round) {
            expect('<');
        }
        DataType type = inside.get();
        expect(round ? ')' : '>');
        return type;
    }

    private int sizeOr(int absent) {
        if (!accept('(')) {
            return absent;
        }
        int size = nextNumber();
        expect(')');
        return size;
    }

    private int nextNumber() {
        return (int) Math.min(Long.parseLong(next(NUMBER, "a number")), Integer.MAX_VALUE);
    }

    private String next(Pattern pattern, String what) {
        Matcher matcher = ahead(pattern);
        if (!matcher.lookingAt()) {
            throw expected(what);
        }
        at = matcher.end();
        return matcher.group();
    }

    private boolean accept(String... words) {
        int start = at;
        for (String word : words) {
            Matcher matcher = ahead(WORD);
            if (!matcher.lookingAt() || !matcher.group().equalsIgnoreCase(word)) {
                at = start;
                return false;
            }
            at = matcher.end();
        }
        return true;
    }

    private Matcher ahead(Pattern pattern) {
        skipSpace();
        return pattern.matcher(text).region(at, text.length());
    }

    private boolean accept(char symbol) {
        skipSpace();
        boolean found = at < text.length() && text.charAt(at) == symbol;
        at += found ? 1 : 0;
        return found;
    }

    private void expect(char symbol) {
        if (!accept(symbol)) {
            throw expected("'" + symbol + "'");
        }
    }

    private void skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    private IllegalArgumentException expected(String what) {
        skipSpace();
        String place =
                at == text.length() ? "the end" : "'" + text.substring(at, Math.min(text.length(), at + 30)) + "'";
        return new IllegalArgumentException("Expected %s at %s.".formatted(what, place));
    }
}
