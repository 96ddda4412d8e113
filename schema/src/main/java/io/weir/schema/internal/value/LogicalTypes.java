package io.weir.schema.internal.value;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The named types of Connect and Debezium. Those that are not listed lose nothing as their base type. */
public final class LogicalTypes {
    private static final String CONNECT = "org.apache.kafka.connect.data.";
    private static final String DEBEZIUM = "io.debezium.time.";

    private static final Map<String, Shape> BY_NAME = Map.ofEntries(
            Map.entry(CONNECT + "Date", Shape.DATE),
            Map.entry(CONNECT + "Time", Shape.time(MILLISECONDS)),
            Map.entry(CONNECT + "Timestamp", Shape.timestamp(MILLISECONDS)),
            Map.entry(DEBEZIUM + "Date", Shape.DATE),
            Map.entry(DEBEZIUM + "Time", Shape.time(MILLISECONDS)),
            Map.entry(DEBEZIUM + "MicroTime", Shape.time(MICROSECONDS)),
            Map.entry(DEBEZIUM + "NanoTime", Shape.time(NANOSECONDS)),
            Map.entry(DEBEZIUM + "Timestamp", Shape.timestamp(MILLISECONDS)),
            Map.entry(DEBEZIUM + "MicroTimestamp", Shape.timestamp(MICROSECONDS)),
            Map.entry(DEBEZIUM + "NanoTimestamp", Shape.timestamp(NANOSECONDS)),
            Map.entry(DEBEZIUM + "ZonedTimestamp", Shape.instant(MICROSECONDS)),
            Map.entry(DEBEZIUM + "IsoDate", Shape.DATE),
            Map.entry(DEBEZIUM + "IsoTime", Shape.time(NANOSECONDS)),
            Map.entry(DEBEZIUM + "IsoTimestamp", Shape.timestamp(MICROSECONDS)),
            Map.entry("io.debezium.data.VariableScaleDecimal", Shape.VARIABLE_DECIMAL));

    private LogicalTypes() {}

    /** The shape of a Connect schema that has this name and these parameters, and without them is {@code base}. */
    public static Shape apply(Shape base, @Nullable String name, @Nullable Map<String, String> parameters) {
        if (name == null) {
            return base;
        }
        if (name.equals(CONNECT + "Decimal")) {
            return decimal(parameters == null ? Map.of() : parameters);
        }
        return BY_NAME.getOrDefault(name, base);
    }

    private static Shape decimal(Map<String, String> parameters) {
        try {
            int precision = Integer.parseInt(parameters.getOrDefault("connect.decimal.precision", "0"));
            return Shape.decimal(precision, Integer.parseInt(parameters.getOrDefault("scale", "")));
        } catch (NumberFormatException e) {
            throw new BadRecordException("The record's schema has a decimal without a valid scale and precision.");
        }
    }
}
