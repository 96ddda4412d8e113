package io.weir.schema.internal.value;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An index of one record's values in reused arrays, which every format fills in the same way. Text and bytes stay where
 * they are in the record until they are copied into a column. One thread only.
 *
 * <p>A node is a position. Its children follow it, so they are visited with {@code for (int child = node + 1; child <
 * tape.next(node); child = tape.next(child))}. Methods that add a value return its node.
 */
@SuppressWarnings("EnumOrdinal") // Tokens are held as bytes, in memory only.
public final class Tape {
    /** Stands for a value that is absent. */
    public static final int NONE = -1;

    /** Caches keep no longer name from one record to the next, so that names cannot fill the memory. */
    public static final int LONGEST_KEPT_NAME = 255;

    /** Levels that a schema wrapper and a change envelope may add around a row. */
    private static final int ENVELOPE_DEPTH = 3;

    private static final Token[] TOKENS = Token.values();
    private static final int INITIAL_NODES = 64;
    private static final int INITIAL_SCRATCH = 1024;
    private static final int KEPT_NODES = 1 << 16;
    private static final int KEPT_SCRATCH = 1 << 20;
    private static final int SCRATCH = 0;

    private final Limits limits;
    private byte[] tokens = new byte[INITIAL_NODES];
    private int[] sizes = new int[INITIAL_NODES];
    /** A number, or a span: its start in the high half and its length in the low. */
    private long[] values = new long[INITIAL_NODES];

    private int[] origins = new int[INITIAL_NODES];
    private @Nullable String[] names = new String[INITIAL_NODES];
    private byte[][] sources = {new byte[INITIAL_SCRATCH], new byte[0], new byte[0], new byte[0]};
    private int source;
    private int scratchSize;
    private int size;
    private int depth;
    private int deepest;
    private boolean hasLongName;

    public Tape(Limits limits) {
        this.limits = limits;
    }

    /** Forgets all values, and gives back the memory that an unusually large record took. */
    public void clear() {
        size = 0;
        depth = 0;
        deepest = 0;
        source = SCRATCH;
        scratchSize = 0;
        if (hasLongName) {
            Arrays.fill(names, null);
            hasLongName = false;
        }
        if (tokens.length > KEPT_NODES) {
            resize(INITIAL_NODES);
        }
        if (sources[SCRATCH].length > KEPT_SCRATCH) {
            sources[SCRATCH] = new byte[INITIAL_SCRATCH];
        }
    }

    /** Names the bytes to which the spans that are added from now on refer. */
    public void source(byte[] bytes) {
        if (source != SCRATCH && sources[source] == bytes) {
            return;
        }
        if (++source == sources.length) {
            sources = Arrays.copyOf(sources, 2 * source);
        }
        sources[source] = bytes;
    }

    /** The node that the next value will be. */
    public int size() {
        return size;
    }

    /** The bytes that were copied rather than referred to. */
    public int copiedBytes() {
        return scratchSize;
    }

    /** Drops the nodes from {@code node} on, which must not be inside another. */
    public void rewind(int node) {
        size = node;
        depth = 0;
    }

    /** Names the next value, a member of an object. */
    @SuppressWarnings("ReferenceEquality") // Records mostly repeat their names, and a store costs a GC barrier.
    public void name(String name) {
        if (names[size] != name) {
            names[size] = name;
            hasLongName |= name.length() > LONGEST_KEPT_NAME;
        }
    }

    public int addNull() {
        return add(Token.NULL, 0);
    }

    public int addBoolean(boolean value) {
        return add(Token.BOOLEAN, value ? 1 : 0);
    }

    public int addLong(long value) {
        return add(Token.LONG, value);
    }

    public int addFloat(float value) {
        return add(Token.FLOAT, Double.doubleToLongBits(value));
    }

    public int addDouble(double value) {
        return add(Token.DOUBLE, Double.doubleToLongBits(value));
    }

    /** Adds a span of the source as text, after checking that it is UTF-8. */
    public int addText(int start, int length) {
        Utf8.check(sources[source], start, start + length);
        return addSpan(Token.TEXT, start, length);
    }

    public int addBytes(int start, int length) {
        return addSpan(Token.BYTES, start, length);
    }

    /** Adds a span of the source that is known to be what {@code token} says. */
    public int addSpan(Token token, int start, int length) {
        origins[size] = source;
        return add(token, (long) start << 32 | length);
    }

    /** Adds well-formed UTF-8 from outside the source. */
    public int copyText(byte[] utf8) {
        return copy(Token.TEXT, utf8, 0, utf8.length);
    }

    /** Adds bytes from outside the source that are known to be what {@code token} says. */
    public int copy(Token token, byte[] bytes, int start, int length) {
        System.arraycopy(bytes, start, scratch(length), scratchSize, length);
        return endCopy(token, scratchSize + length);
    }

    /** Adds text, or the spelling of a number. */
    public int copy(Token token, String text) {
        int length = text.length();
        byte[] into = scratch(length);
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                return copyUnicode(token, text);
            }
            into[scratchSize + i] = (byte) c;
        }
        return endCopy(token, scratchSize + length);
    }

    /** Adds a copy of a node and all that is below it. */
    public int copy(int node) {
        int first = size;
        for (int from = node; from < next(node); from++) {
            if (from > node) {
                names[size] = names[from];
            }
            origins[size] = origins[from];
            int to = add(token(from), values[from]);
            sizes[to] = sizes[from];
        }
        return first;
    }

    public int beginObject() {
        return begin(Token.OBJECT);
    }

    public int beginArray() {
        return begin(Token.ARRAY);
    }

    public int beginMap() {
        return begin(Token.MAP);
    }

    /** Ends the object, array or map that began as {@code node}. */
    public int end(int node) {
        sizes[node] = size - node;
        depth--;
        return node;
    }

    /** Makes a value null. */
    public void erase(int node) {
        tokens[node] = (byte) Token.NULL.ordinal();
    }

    public Token token(int node) {
        return TOKENS[tokens[node]];
    }

    /** Whether the value is there and of this kind. */
    public boolean is(int node, Token token) {
        return node != NONE && tokens[node] == token.ordinal();
    }

    /** Whether the value is absent or null. */
    public boolean isNull(int node) {
        return node == NONE || tokens[node] == Token.NULL.ordinal();
    }

    /** The node after this one and all that is below it. */
    public int next(int node) {
        return node + sizes[node];
    }

    /** The name of a member of an object. */
    public String nameOf(int member) {
        String name = names[member];
        return name == null ? "" : name;
    }

    /** The value of a LONG, or of a BOOLEAN as 0 or 1. */
    public long longValue(int node) {
        return values[node];
    }

    /** The value of a FLOAT or a DOUBLE. */
    public double doubleValue(int node) {
        return Double.longBitsToDouble(values[node]);
    }

    /** The array that holds the span of a NUMBER, DECIMAL, TEXT or BYTES. */
    public byte[] bytes(int node) {
        return sources[origins[node]];
    }

    public int start(int node) {
        return (int) (values[node] >>> 32);
    }

    public int length(int node) {
        return (int) values[node];
    }

    /** A span as a new string. */
    public String string(int node) {
        return new String(bytes(node), start(node), length(node), StandardCharsets.UTF_8);
    }

    /** The value if it is there and is text; otherwise empty. */
    public String text(int node) {
        return is(node, Token.TEXT) ? string(node) : "";
    }

    /** Whether a span holds exactly these bytes. */
    public boolean spanEquals(int node, byte[] expected) {
        int start = start(node);
        return length(node) == expected.length
                && Arrays.equals(bytes(node), start, start + expected.length, expected, 0, expected.length);
    }

    /** Whether two values are spelt alike. {@code b} may be absent. */
    public boolean isSame(int a, int b) {
        if (!is(b, token(a))) {
            return false;
        }
        return switch (token(a)) {
            case NUMBER, DECIMAL, TEXT, BYTES ->
                Arrays.equals(bytes(a), start(a), start(a) + length(a), bytes(b), start(b), start(b) + length(b));
            case OBJECT, ARRAY, MAP -> hasSameChildren(a, b);
            default -> values[a] == values[b];
        };
    }

    private boolean hasSameChildren(int a, int b) {
        boolean same = sizes[a] == sizes[b];
        for (int child = a + 1; same && child < next(a); child = next(child)) {
            same = isSame(child, child - a + b);
        }
        return same;
    }

    /** The member with exactly this name; NONE if there is none, or if {@code object} is not an object. */
    public int member(int object, String name) {
        if (is(object, Token.OBJECT)) {
            for (int member = object + 1; member < next(object); member = next(member)) {
                if (name.equals(names[member])) {
                    return member;
                }
            }
        }
        return NONE;
    }

    /** Refuses a row that is nested too deeply. Adding values only bounds the depth of the record around it. */
    public void checkDepth(int row) {
        if (deepest > limits.depth() && depthOf(row) > limits.depth()) {
            throw limits.tooDeep();
        }
    }

    private int depthOf(int node) {
        if (!token(node).isNested()) {
            return 0;
        }
        int below = 0;
        for (int child = node + 1; child < next(node); child = next(child)) {
            below = Math.max(below, depthOf(child));
        }
        return below + 1;
    }

    private int begin(Token token) {
        if (++depth > limits.depth() + ENVELOPE_DEPTH) {
            throw limits.tooDeep();
        }
        deepest = Math.max(deepest, depth);
        return add(token, 0);
    }

    /** There is always room for one more node, so that it can be named before it is added. */
    private int add(Token token, long value) {
        int node = size;
        if (node >= limits.values()) {
            throw new BadRecordException(
                    "The record has more than %s values. Raise weir.limits.values.".formatted(limits.values()));
        }
        tokens[node] = (byte) token.ordinal();
        values[node] = value;
        sizes[node] = 1;
        if (++size == tokens.length) {
            resize(2 * size);
        }
        return node;
    }

    private void resize(int nodes) {
        tokens = Arrays.copyOf(tokens, nodes);
        sizes = Arrays.copyOf(sizes, nodes);
        values = Arrays.copyOf(values, nodes);
        origins = Arrays.copyOf(origins, nodes);
        names = Arrays.copyOf(names, nodes);
    }

    private int copyUnicode(Token token, String text) {
        int at = scratchSize;
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            at = Utf8.encode(point, scratch(at - scratchSize + 4), at);
            i += Character.charCount(point);
        }
        return endCopy(token, at);
    }

    /** Twice a record's size leaves room for its key, and for what is derived from it. */
    private byte[] scratch(int more) {
        long needed = (long) scratchSize + more;
        if (needed > sources[SCRATCH].length) {
            long most = Math.min(2L * limits.recordBytes(), Integer.MAX_VALUE - 16);
            if (needed > most) {
                throw limits.tooLarge();
            }
            sources[SCRATCH] = Arrays.copyOf(sources[SCRATCH], (int) Math.min(2 * needed, most));
        }
        return sources[SCRATCH];
    }

    private int endCopy(Token token, int end) {
        origins[size] = SCRATCH;
        int node = add(token, (long) scratchSize << 32 | (end - scratchSize));
        scratchSize = end;
        return node;
    }
}
