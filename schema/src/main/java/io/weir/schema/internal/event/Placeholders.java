package io.weir.schema.internal.event;

import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;
import java.util.stream.Stream;

/** Finds what Debezium sends in place of a large value that an update did not touch, such as PostgreSQL's TOAST. */
public final class Placeholders {
    public static final String STOCK = "__debezium_unavailable_value";

    private static final String HEX_PREFIX = "hex:";

    private final byte[] bytes;
    private final String text;
    /** As text or bytes; as bytes in each {@code binary.handling.mode}; as an hstore in JSON; as a UUID. */
    private final byte[][] spellings;

    /**
     * Takes the source's {@code unavailable.value.placeholder}: text, or {@code hex:} and bytes.
     *
     * @throws IllegalArgumentException if it is empty, or not hexadecimal after {@code hex:}
     */
    public Placeholders(String setting) {
        if (setting.isEmpty() || (setting.startsWith(HEX_PREFIX) && !setting.matches("hex:(?:\\p{XDigit}{2})++"))) {
            throw new IllegalArgumentException("Expected text, or hex: and pairs of hexadecimal digits.");
        }
        bytes = setting.startsWith(HEX_PREFIX)
                ? HexFormat.of().parseHex(setting, HEX_PREFIX.length(), setting.length())
                : setting.getBytes(StandardCharsets.UTF_8);
        text = new String(bytes, StandardCharsets.UTF_8);
        Stream<String> texts = Stream.of(
                text,
                Base64.getEncoder().encodeToString(bytes),
                Base64.getUrlEncoder().encodeToString(bytes),
                HexFormat.of().formatHex(bytes),
                "{\"" + text + "\":\"" + text + "\"}",
                UUID.nameUUIDFromBytes(bytes).toString());
        spellings = Stream.concat(Stream.of(bytes), texts.map(spelling -> spelling.getBytes(StandardCharsets.UTF_8)))
                .toArray(byte[][]::new);
    }

    /** Makes the placeholders of a new row null, and tells the event that they stand for the stored values. */
    void mark(Event event, int row) {
        Tape tape = event.tape();
        for (int member = next(tape, row, row + 1); member != Tape.NONE; member = next(tape, row, member)) {
            tape.erase(member);
            event.markUnchanged(member);
        }
    }

    /** Makes the placeholders of an old row null. */
    void erase(Tape tape, int row) {
        for (int member = next(tape, row, row + 1); member != Tape.NONE; member = next(tape, row, member)) {
            tape.erase(member);
        }
    }

    private int next(Tape tape, int row, int from) {
        for (int member = from; row != Tape.NONE && member < tape.next(row); member = tape.next(member)) {
            if (isPlaceholder(tape, member)) {
                return member;
            }
        }
        return Tape.NONE;
    }

    private boolean isPlaceholder(Tape tape, int node) {
        int children = tape.next(node) - node - 1;
        return switch (tape.token(node)) {
            case TEXT, BYTES -> isSpelling(tape, node);
            case ARRAY ->
                (children == 1 && isSpelling(tape, node + 1)) || (children == bytes.length && isByteValues(tape, node));
            case OBJECT -> children == 1 && tape.nameOf(node + 1).equals(text);
            case MAP -> children == 2 && isSpelling(tape, node + 1);
            default -> false;
        };
    }

    private boolean isSpelling(Tape tape, int node) {
        if (tape.is(node, Token.TEXT) || tape.is(node, Token.BYTES)) {
            for (byte[] spelling : spellings) {
                if (tape.spanEquals(node, spelling)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean isByteValues(Tape tape, int array) {
        for (int i = 0; i < bytes.length; i++) {
            if (!tape.is(array + 1 + i, Token.LONG) || tape.longValue(array + 1 + i) != bytes[i]) {
                return false;
            }
        }
        return true;
    }
}
