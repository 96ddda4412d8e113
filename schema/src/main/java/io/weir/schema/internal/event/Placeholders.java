package io.weir.schema.internal.event;

import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;
import java.util.stream.Stream;

/** Finds what Debezium sends in place of a large value that an update did not touch, such as PostgreSQL's TOAST. */
final class Placeholders {
    private static final String TEXT = "__debezium_unavailable_value";
    private static final byte[] BYTES = TEXT.getBytes(StandardCharsets.UTF_8);

    /** As text or bytes; as bytes in each {@code binary.handling.mode}; as an hstore in JSON; as a UUID. */
    private static final byte[][] SPELLINGS = Stream.of(
                    TEXT,
                    Base64.getEncoder().encodeToString(BYTES),
                    HexFormat.of().formatHex(BYTES),
                    "{\"" + TEXT + "\":\"" + TEXT + "\"}",
                    UUID.nameUUIDFromBytes(BYTES).toString())
            .map(spelling -> spelling.getBytes(StandardCharsets.UTF_8))
            .toArray(byte[][]::new);

    private Placeholders() {}

    /** Makes the placeholders of a new row null, and tells the event that they stand for the stored values. */
    static void mark(Event event, int row) {
        Tape tape = event.tape();
        for (int member = next(tape, row, row + 1); member != Tape.NONE; member = next(tape, row, member)) {
            tape.erase(member);
            event.markUnchanged(member);
        }
    }

    /** Makes the placeholders of an old row null. */
    static void erase(Tape tape, int row) {
        for (int member = next(tape, row, row + 1); member != Tape.NONE; member = next(tape, row, member)) {
            tape.erase(member);
        }
    }

    private static int next(Tape tape, int row, int from) {
        for (int member = from; row != Tape.NONE && member < tape.next(row); member = tape.next(member)) {
            if (isPlaceholder(tape, member)) {
                return member;
            }
        }
        return Tape.NONE;
    }

    private static boolean isPlaceholder(Tape tape, int node) {
        int children = tape.next(node) - node - 1;
        return switch (tape.token(node)) {
            case TEXT, BYTES -> isSpelling(tape, node);
            case ARRAY ->
                children == 1 ? isSpelling(tape, node + 1) : children == BYTES.length && isByteValues(tape, node);
            case OBJECT -> children == 1 && tape.nameOf(node + 1).equals(TEXT);
            case MAP -> children == 2 && isSpelling(tape, node + 1);
            default -> false;
        };
    }

    private static boolean isSpelling(Tape tape, int node) {
        if (tape.is(node, Token.TEXT) || tape.is(node, Token.BYTES)) {
            for (byte[] spelling : SPELLINGS) {
                if (tape.spanEquals(node, spelling)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isByteValues(Tape tape, int array) {
        for (int i = 0; i < BYTES.length; i++) {
            if (!tape.is(array + 1 + i, Token.LONG) || tape.longValue(array + 1 + i) != BYTES[i]) {
                return false;
            }
        }
        return true;
    }
}
