package io.weir.it;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;

/** PostgreSQL's types, each with a maker of random values in text form. */
enum SqlType {
    BOOLEAN("boolean", Random::nextBoolean),
    SMALLINT("smallint", random -> (short) random.nextInt()),
    INT("int", Random::nextInt),
    BIGINT("bigint", Random::nextLong),
    REAL("real", random -> (float) random.nextGaussian()),
    DOUBLE("double precision", Random::nextGaussian),
    PRICE("numeric(8,2)", random -> BigDecimal.valueOf(random.nextInt() % 100_000_000, 2)),
    AMOUNT("numeric(24,5)", random -> BigDecimal.valueOf(random.nextLong(), 5)),
    TEXT("text", SqlType::text),
    DATE("date", random -> LocalDate.ofEpochDay(random.nextInt(-40_000, 40_000))),
    MILLIS("timestamp(3)", SqlType::instant),
    MICROS("timestamp(6)", SqlType::instant),
    INSTANT("timestamptz", SqlType::instant),
    GUID("uuid", random -> new UUID(random.nextLong(), random.nextLong())),
    JSON("jsonb", random -> "{\"n\": " + random.nextInt() + ", \"on\": [true, null]}"),
    TAGS("text[]", random -> "{a" + random.nextInt(10) + ",NULL,\"\"}"),
    // These are too large and too random for their row, so an update that leaves them alone does not carry them.
    LARGE_TEXT("text", SqlType::noise),
    LARGE_BYTES("bytea", random -> "\\x" + noise(random)),
    LARGE_ARRAY(
            "int[]", random -> random.ints(1_000).mapToObj(Integer::toString).collect(joining(",", "{", "}")));

    private static final List<String> WORDS =
            List.of("", " ", "plain", "it's", "\"quoted\"", "東京", "a\nb", "🙂", "null");
    private static final long CENTURY_SECONDS = 3_155_760_000L;

    private final String sql;
    private final Function<Random, Object> maker;

    SqlType(String sql, Function<Random, Object> maker) {
        this.sql = sql;
        this.maker = maker;
    }

    String sql() {
        return sql;
    }

    String value(Random random) {
        return maker.apply(random).toString();
    }

    /** A type that holds every value of this one. */
    Optional<SqlType> wider() {
        return switch (this) {
            case SMALLINT -> Optional.of(INT);
            case INT -> Optional.of(BIGINT);
            case REAL -> Optional.of(DOUBLE);
            case PRICE -> Optional.of(AMOUNT);
            case MILLIS -> Optional.of(MICROS);
            default -> Optional.empty();
        };
    }

    private static String text(Random random) {
        return WORDS.get(random.nextInt(WORDS.size())) + (random.nextBoolean() ? "" : random.nextInt(100));
    }

    private static Instant instant(Random random) {
        return Instant.ofEpochSecond(
                random.nextLong(-CENTURY_SECONDS, CENTURY_SECONDS), random.nextInt(1_000_000) * 1_000L);
    }

    private static String noise(Random random) {
        byte[] bytes = new byte[4_000];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
