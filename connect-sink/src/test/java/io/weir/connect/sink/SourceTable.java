package io.weir.connect.sink;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One table of a capture's {@code expected.json}. Brings its rows and a mirror's to the same text. */
record SourceTable(String topic, JsonNode source) {
    private static final Path DIFFERENCES = Path.of("src/test/resources/capture-differences.txt");

    List<Map<String, String>> rows(boolean throughJsonConverter) {
        List<Map<String, String>> rows = new ArrayList<>();
        for (JsonNode values : source.get("rows")) {
            Map<String, String> row = new TreeMap<>();
            source.get("columns")
                    .forEachEntry((column, type) -> row.put(column, show(values.get(column), type.asText())));
            rows.add(row);
        }
        for (String[] difference : differences()) {
            if (topic.endsWith(difference[0]) && (difference[1].equals("any") || throughJsonConverter)) {
                rows.stream()
                        .filter(row -> List.of(difference[2].split(",")).contains(row.get("id")))
                        .forEach(row -> row.put(difference[3], difference[4]));
            }
        }
        return rows;
    }

    /** Leaves out the columns that the source has dropped, which a mirror keeps. */
    Map<String, String> show(Map<String, Object> mirrored) {
        Map<String, String> row = new TreeMap<>();
        source.get("columns").forEachEntry((column, type) -> {
            if (!mirrored.containsKey(column)) {
                throw new AssertionError("The mirror of " + topic + " has no column " + column);
            }
            row.put(column, showMirrored(mirrored.get(column), type.asText()));
        });
        return row;
    }

    private static String show(JsonNode value, String type) {
        if (value.isArray()) {
            return value.valueStream()
                    .map(element -> show(element, type))
                    .toList()
                    .toString();
        }
        if (value.isObject()) {
            return value.toString();
        }
        if (value.isNumber() && type.matches("real|float")) {
            return Float.toString(value.floatValue());
        }
        if (value.isNumber() && type.startsWith("double")) {
            return Double.toString(value.doubleValue());
        }
        return value.asText();
    }

    private static String showMirrored(Object value, String type) {
        if (value instanceof List<?> list) {
            return list.stream()
                    .map(element -> showMirrored(element, type))
                    .toList()
                    .toString();
        }
        if (value instanceof Map<?, ?> map) {
            return new ObjectMapper().valueToTree(map).toString();
        }
        if (value instanceof LocalDate date) {
            return date.toString().replace("+", "");
        }
        if (value instanceof Boolean bit && type.startsWith("bit")) {
            return bit ? "1" : "0";
        }
        if (value instanceof byte[] bytes) {
            return type.startsWith("bit") ? bits(bytes, type) : HexFormat.of().formatHex(bytes);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace("+", "");
        }
        if (value instanceof Instant time) {
            return showMirrored(LocalDateTime.ofInstant(time, ZoneOffset.UTC), type) + "Z";
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(value);
    }

    /** Debezium sends bits in little-endian bytes. */
    private static String bits(byte[] bytes, String type) {
        BigInteger number = BigInteger.ZERO;
        for (int i = bytes.length - 1; i >= 0; i--) {
            number = number.shiftLeft(8).add(BigInteger.valueOf(bytes[i] & 0xff));
        }
        String digits = number.toString(2);
        return "0".repeat(Integer.parseInt(type.replaceAll("\\D", "")) - digits.length()) + digits;
    }

    private static List<String[]> differences() {
        try {
            return Files.readAllLines(DIFFERENCES).stream()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> line.split(" +", 5))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
