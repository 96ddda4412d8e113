package io.weir.connect.source.internal.record;

import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.ListColumn;
import io.weir.store.data.LongColumn;
import io.weir.store.data.RowColumn;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * A table type as Connect knows it. Where Connect has no logical type that holds it exactly, it takes Debezium's.
 * Thread-safe.
 */
record ConnectType(Schema schema, Reader reader) {
    private static final String DEBEZIUM_TIME = "io.debezium.time.";

    /** Gives a value that is not null. */
    interface Reader {
        @Nullable
        Object read(Column column, int row);
    }

    /** {@code name} is for the type's structs, which Avro wants named. */
    static ConnectType of(DataType type, String name) {
        return switch (type.kind()) {
            case BOOLEAN -> plain(type, SchemaBuilder.bool());
            case TINYINT -> plain(type, SchemaBuilder.int8());
            case SMALLINT -> plain(type, SchemaBuilder.int16());
            case INT -> plain(type, SchemaBuilder.int32());
            case BIGINT -> plain(type, SchemaBuilder.int64());
            case FLOAT -> plain(type, SchemaBuilder.float32());
            case DOUBLE -> plain(type, SchemaBuilder.float64());
            case CHAR, VARCHAR -> plain(type, SchemaBuilder.string());
            case BINARY, VARBINARY -> plain(type, SchemaBuilder.bytes());
            case DECIMAL ->
                plain(
                        type,
                        Decimal.builder(type.scale()).parameter("connect.decimal.precision", "" + type.precision()));
            case DATE -> typed(type, Date.builder(), (days, row) -> date(TimeUnit.DAYS.toMillis(number(days, row))));
            case TIME -> typed(type, Time.builder(), (millis, row) -> date(number(millis, row)));
            case TIMESTAMP -> timestamp(type, name);
            case TIMESTAMP_LTZ ->
                typed(
                        type,
                        debezium(SchemaBuilder.string(), "ZonedTimestamp"),
                        (column, row) -> String.valueOf(column.get(row)));
            case ARRAY -> array(type, name);
            case MAP -> map(type, name);
            case ROW -> row(type, name);
        };
    }

    /** A part of a schema's name that Avro accepts, and that differs for different texts. */
    static String namePart(String text) {
        StringBuilder part = new StringBuilder();
        text.chars().forEach(c -> {
            boolean plain = c < 128 && (Character.isLetter(c) || c == '_' || (Character.isDigit(c) && !part.isEmpty()));
            part.append(plain ? Character.toString(c) : "_u%04x".formatted(c));
        });
        return part.toString();
    }

    @Nullable
    Object value(Column column, int row) {
        return column.isNull(row) ? null : reader.read(column, row);
    }

    private static ConnectType timestamp(DataType type, String name) {
        if (type.precision() <= 3) {
            return typed(type, Timestamp.builder(), (millis, row) -> date(number(millis, row)));
        }
        return type.precision() <= 6
                ? typed(type, debezium(SchemaBuilder.int64(), "MicroTimestamp"), ConnectType::number)
                : typed(
                        type,
                        debezium(SchemaBuilder.int64(), "NanoTimestamp"),
                        (column, row) -> nanos(column, row, name));
    }

    private static long nanos(Column column, int row, String name) {
        LocalDateTime time = (LocalDateTime) Objects.requireNonNull(column.get(row));
        try {
            return Duration.between(Instant.EPOCH, time.toInstant(ZoneOffset.UTC))
                    .toNanos();
        } catch (ArithmeticException e) {
            throw new DataException(
                    "Cannot send %s: a timestamp in nanoseconds must lie between the years 1678 and 2261. Keep such times in a TIMESTAMP(6)."
                            .formatted(name),
                    e);
        }
    }

    private static ConnectType array(DataType type, String name) {
        ConnectType element = of(type.fields().get(0).type(), name);
        return typed(type, SchemaBuilder.array(element.schema), (column, row) -> {
            ListColumn lists = (ListColumn) column;
            List<@Nullable Object> values = new ArrayList<>();
            for (int i = lists.offsets()[row]; i < lists.offsets()[row + 1]; i++) {
                values.add(element.value(lists.elements(), i));
            }
            return values;
        });
    }

    private static ConnectType map(DataType type, String name) {
        // No stored key is null, and only a required string makes a map an object in JSON and a map in Avro.
        ConnectType key = of(type.fields().get(0).type().notNull(), name + ".key");
        ConnectType value = of(type.fields().get(1).type(), name + ".value");
        return typed(type, SchemaBuilder.map(key.schema, value.schema), (column, row) -> {
            ListColumn maps = (ListColumn) column;
            RowColumn entries = (RowColumn) maps.elements();
            Map<@Nullable Object, @Nullable Object> values = new LinkedHashMap<>();
            for (int i = maps.offsets()[row]; i < maps.offsets()[row + 1]; i++) {
                values.put(key.value(entries.member(0), i), value.value(entries.member(1), i));
            }
            return values;
        });
    }

    private static ConnectType row(DataType type, String name) {
        SchemaBuilder builder = SchemaBuilder.struct().name(name + ".Row");
        StructType struct = new StructType(type.nullable() ? builder.optional() : builder, type.fields(), name);
        return new ConnectType(struct.schema(), (column, row) -> struct.read(((RowColumn) column)::member, row));
    }

    private static ConnectType plain(DataType type, SchemaBuilder builder) {
        return typed(type, builder, Column::get);
    }

    private static ConnectType typed(DataType type, SchemaBuilder builder, Reader reader) {
        return new ConnectType((type.nullable() ? builder.optional() : builder).build(), reader);
    }

    private static SchemaBuilder debezium(SchemaBuilder base, String name) {
        return base.name(DEBEZIUM_TIME + name).version(1);
    }

    private static long number(Column column, int row) {
        return ((LongColumn) column).getLong(row);
    }

    @SuppressWarnings("JavaUtilDate") // Connect's logical types have no other form.
    private static java.util.Date date(long millis) {
        return new java.util.Date(millis);
    }
}
