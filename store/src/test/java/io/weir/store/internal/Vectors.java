package io.weir.store.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.stream.Stream;

/** Values with the bytes, hashes and folder names that Paimon gave them. */
public final class Vectors {
    private Vectors() {}

    public static Stream<JsonNode> section(String name) {
        try (var in = Vectors.class.getResourceAsStream("format-vectors.json")) {
            return new ObjectMapper().readTree(in).get(name).valueStream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Binary values are in hex, and instants in UTC. */
    public static Column column(String typeName, JsonNode... values) {
        Column column = Column.of(DataType.parse(typeName));
        for (JsonNode value : values) {
            column.appendObject(value.isNull() ? null : parse(column.type(), value.asText()));
        }
        return column;
    }

    private static Object parse(DataType type, String text) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(text);
            case TINYINT, SMALLINT, INT, BIGINT -> Long.valueOf(text);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case BINARY, VARBINARY -> HexFormat.of().parseHex(text);
            case DATE -> LocalDate.parse(text);
            case TIME -> LocalTime.parse(text);
            case TIMESTAMP -> LocalDateTime.parse(text);
            case TIMESTAMP_LTZ -> LocalDateTime.parse(text).toInstant(ZoneOffset.UTC);
            default -> text;
        };
    }
}
