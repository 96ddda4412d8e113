package io.weir.schema.internal.column;

import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;

/**
 * Prints a value as compact JSON. Members that no schema orders are sorted by name, since converters lose their order
 * and the text should not depend on the converter.
 */
public final class JsonText {
    private record Entry(String name, int node, Shape shape) {}

    private final Tape tape;
    private final Limits limits;
    private final StringBuilder out = new StringBuilder();

    private JsonText(Tape tape, Limits limits) {
        this.tape = tape;
        this.limits = limits;
    }

    public static String of(Tape tape, int node, Shape shape, Limits limits) {
        JsonText text = new JsonText(tape, limits);
        text.print(node, shape);
        return text.out.toString();
    }

    private void print(int node, Shape shape) {
        if (tape.isNull(node)) {
            out.append("null");
        } else if (!Texts.isNested(tape, node, shape)) {
            printScalar(node, shape);
        } else if (tape.is(node, Token.ARRAY) && shape.kind() != Shape.Kind.MAP) {
            printArray(node, shape.element());
        } else {
            printObject(entries(node, shape));
        }
        if (out.length() > 2L * limits.recordBytes()) {
            throw limits.tooLarge();
        }
    }

    private void printScalar(int node, Shape shape) {
        String text = Texts.scalar(tape, node, shape);
        boolean bare = switch (shape.kind()) {
            case DECIMAL, VARIABLE_DECIMAL -> true;
            case DATE, TIME, TIMESTAMP, INSTANT -> false;
            default ->
                switch (tape.token(node)) {
                    case TEXT, BYTES -> false;
                    case FLOAT, DOUBLE -> Double.isFinite(tape.doubleValue(node));
                    default -> true;
                };
        };
        if (bare) {
            out.append(text);
        } else {
            quote(text);
        }
    }

    private void printArray(int array, Shape shape) {
        out.append('[');
        for (int element = array + 1; element < tape.next(array); element = tape.next(element)) {
            out.append(element > array + 1 ? "," : "");
            print(element, shape);
        }
        out.append(']');
    }

    private void printObject(List<Entry> entries) {
        out.append('{');
        String separator = "";
        for (Entry entry : entries) {
            out.append(separator);
            quote(entry.name());
            out.append(':');
            print(entry.node(), entry.shape());
            separator = ",";
        }
        out.append('}');
    }

    private List<Entry> entries(int node, Shape shape) {
        List<Entry> entries = new ArrayList<>();
        if (tape.is(node, Token.OBJECT)) {
            for (int member = node + 1; member < tape.next(node); member = tape.next(member)) {
                entries.add(new Entry(tape.nameOf(member), member, shape.member(tape.nameOf(member))));
            }
        } else {
            MapEntries.forEach(
                    tape, node, (key, value) -> entries.add(new Entry(name(key, shape.key()), value, shape.mapped())));
        }
        if (shape.kind() != Shape.Kind.STRUCT) {
            entries.sort(Comparator.comparing(Entry::name));
        }
        return entries;
    }

    private String name(int key, Shape shape) {
        return tape.isNull(key) || Texts.isNested(tape, key, shape)
                ? of(tape, key, shape, limits)
                : Texts.scalar(tape, key, shape);
    }

    private void quote(String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '"', '\\' -> out.append('\\').append(c);
                case '\n' -> out.append("\\n");
                case '\r' -> out.append("\\r");
                case '\t' -> out.append("\\t");
                default -> {
                    if (c < ' ') {
                        out.append("\\u").append(HexFormat.of().toHexDigits(c));
                    } else {
                        out.append(c);
                    }
                }
            }
        }
        out.append('"');
    }
}
