package io.weir.benchmarks;

import static io.weir.benchmarks.SplitMix.bits;
import static io.weir.benchmarks.SplitMix.pick;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Field;
import io.weir.store.data.LongColumn;
import java.util.HexFormat;
import java.util.List;

/** The kinds of row. Each begins with its key. */
enum Shape {
    CLICK("""
            click_id STRING NOT NULL, event_time BIGINT, user_id BIGINT, ad_id INT, campaign_id INT,
            cost_micros BIGINT, country STRING, device STRING, ip STRING, url STRING""") {
        @Override
        void append(Batch into, int key, int event) {
            int ad = pick(key, 3, 50_000);
            int campaign = ad / 50;
            text(
                    into,
                    0,
                    HexFormat.of().toHexDigits(bits(key, 0)) + HexFormat.of().toHexDigits(bits(key, 1)));
            number(into, 1, EPOCH + event);
            number(into, 2, pick(key, 2, 10_000_000));
            number(into, 3, ad);
            number(into, 4, campaign);
            number(into, 5, 1000L * pick(key, 4, 5000));
            text(into, 6, "C" + pick(key, 5, 40));
            text(into, 7, "device-" + pick(key, 6, 6));
            text(into, 8, "10." + pick(key, 7, 256) + "." + pick(key, 8, 256) + "." + pick(key, 9, 256));
            text(into, 9, "https://shop.example/item/" + pick(key, 10, 1_000_000) + "?utm_campaign=" + campaign);
        }
    },

    ORDER("""
            order_id BIGINT NOT NULL, updated_at BIGINT, customer_id BIGINT, product_id INT, quantity INT,
            amount_cents BIGINT, status STRING, city STRING, email STRING, note STRING""") {
        @Override
        void append(Batch into, int key, int event) {
            int customer = pick(key, 2, 1_000_000);
            number(into, 0, 2L * key);
            number(into, 1, EPOCH + event);
            number(into, 2, customer);
            number(into, 3, pick(key, 3, 50_000));
            number(into, 4, 1L + pick(event, 4, 10));
            number(into, 5, pick(event, 5, 100_000));
            text(into, 6, "STATUS_" + pick(event, 6, 6));
            text(into, 7, "city-" + pick(key, 7, 500));
            text(into, 8, "user" + customer + "@mail.example");
            text(into, 9, "deliver to door " + pick(event, 8, 1000) + ", ref " + pick(event, 9, 100_000_000));
        }
    },

    WIDE(WideRows.COLUMNS) {
        @Override
        void append(Batch into, int key, int event) {
            WideRows.append(into, key, event);
        }
    };

    private static final long EPOCH = 1_700_000_000_000L;

    @SuppressWarnings("ImmutableEnumChecker") // The list cannot be changed.
    private final List<Field> fields;

    Shape(String columns) {
        fields = List.copyOf(Field.parseAll(columns));
    }

    /** Appends a value to each column, and leaves the row to be ended. */
    abstract void append(Batch into, int key, int event);

    List<Field> fields() {
        return fields;
    }

    String keyColumn() {
        return fields().get(0).name();
    }

    List<String> keyColumns() {
        return fields().subList(0, this == WIDE ? 2 : 1).stream()
                .map(Field::name)
                .toList();
    }

    /** Whether it has only whole numbers and text, and no nulls. */
    boolean isPlain() {
        return this != WIDE;
    }

    /** The text columns with few distinct values. */
    List<Field> repetitiveColumns() {
        return this == WIDE ? fields().stream().filter(WideRows::isRepetitive).toList() : fields().subList(6, 8);
    }

    private static void number(Batch into, int column, long value) {
        ((LongColumn) into.column(column)).append(value);
    }

    private static void text(Batch into, int column, String value) {
        byte[] bytes = value.getBytes(UTF_8);
        ((BytesColumn) into.column(column)).append(bytes, 0, bytes.length);
    }
}
