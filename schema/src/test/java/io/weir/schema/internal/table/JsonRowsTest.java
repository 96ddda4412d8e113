package io.weir.schema.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonRowsTest {
    private final Schema schema = Schema.parse(
                    "id INT NOT NULL, n DECIMAL(30, 2) NOT NULL, m MAP<DATE, BYTES>, t TIMESTAMP_LTZ(9)")
            .withPrimaryKey("id");
    private final JsonRows rows = new JsonRows(schema);
    private final Batch batch = new Batch(schema.fields());

    @Test
    void readsWhatAScanPrints() {
        append("""
                {"id":1,"n":1234567890123456789012.5,"m":{"+12026-01-01":""},"t":"1969-12-31T23:59:59.999999999Z"}""");
        append("{\"_kind\":\"-D\",\"_snapshot\":3,\"id\":1}");
        assertThat(Mirror.print(batch.row(0)))
                .isEqualTo("[1, 1234567890123456789012.50, {+12026-01-01=0x}, 1969-12-31T23:59:59.999999999Z]");
        assertThat(batch.kind(1)).isEqualTo(RowKind.DELETE);
    }

    @Test
    void aBadObjectLeavesTheBatchAsItWas() {
        Map.of("{\"id\":1,\"n\":1,\"t\":\"x\"}", "t", "{\"id\":1}", "n", "{\"x\":1}", "x", "{\"_kind\":\"?\"}", "_kind")
                .forEach((json, field) ->
                        assertThatThrownBy(() -> append(json)).hasMessageStartingWith("Field '" + field));
        assertThat(batch.usedBytes()).isZero();
    }

    @Test
    void textIsReadAsItsColumnsType() {
        JsonRows.appendText("42", batch.column(0));
        JsonRows.appendText("{\"2025-03-01\":\"AP8=\"}", batch.column(2));
        assertThatThrownBy(() -> JsonRows.appendText("4.2", batch.column(0))).isInstanceOf(BadRecordException.class);
        assertThat(batch.column(0).size()).isEqualTo(1);
        assertThat(batch.column(0).get(0)).isEqualTo(42);
        assertThat(Mirror.print(batch.column(2).get(0))).isEqualTo("{2025-03-01=0x00ff}");
    }

    @Test
    void numbersAndTimesAreReadAsTheJdkReadsThem() {
        Random random = new Random(1);
        for (int i = 0; i < 5_000; i++) {
            String fraction = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), 1 + random.nextInt(18))
                    .toPlainString();
            assertThat(read(fraction, DataType.DOUBLE)).as(fraction).isEqualTo(Double.parseDouble(fraction));
            float single = Float.intBitsToFloat(random.nextInt());
            assertThat(read(Float.toString(single), DataType.FLOAT)).isEqualTo(single);
            LocalDate date = LocalDate.ofEpochDay(random.nextInt() >> random.nextInt(20));
            assertThat(read(date.toString(), DataType.DATE)).isEqualTo(date);
            Instant instant = Instant.ofEpochSecond(
                    random.nextLong() >> 22 + random.nextInt(20), 1000L * random.nextInt(1_000_000));
            String zoned = instant.atOffset(ZoneOffset.ofTotalSeconds(900 * (random.nextInt(100) - 50)))
                    .toString();
            assertThat(read(zoned, DataType.timestampLtz(6))).as(zoned).isEqualTo(instant);
        }
    }

    private static Object read(String text, DataType type) {
        Column column = Column.of(type);
        JsonRows.appendText(text, column);
        return column.get(0);
    }

    private void append(String json) {
        byte[] line = ("\n" + json + "\n{").getBytes(StandardCharsets.UTF_8);
        rows.append(line, 1, line.length - 2, batch);
    }
}
