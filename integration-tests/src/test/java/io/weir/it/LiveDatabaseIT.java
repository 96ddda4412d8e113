package io.weir.it;

import static io.weir.it.SqlType.BIGINT;
import static io.weir.it.SqlType.BOOLEAN;
import static io.weir.it.SqlType.DATE;
import static io.weir.it.SqlType.GUID;
import static io.weir.it.SqlType.INSTANT;
import static io.weir.it.SqlType.INT;
import static io.weir.it.SqlType.JSON;
import static io.weir.it.SqlType.LARGE_ARRAY;
import static io.weir.it.SqlType.LARGE_BYTES;
import static io.weir.it.SqlType.LARGE_TEXT;
import static io.weir.it.SqlType.MILLIS;
import static io.weir.it.SqlType.PRICE;
import static io.weir.it.SqlType.REAL;
import static io.weir.it.SqlType.SMALLINT;
import static io.weir.it.SqlType.TAGS;
import static io.weir.it.SqlType.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.stack.Connector;
import io.weir.demo.stack.Database;
import io.weir.demo.stack.Project;
import io.weir.demo.stack.Stack;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** PostgreSQL under random change, through Debezium as Avro. {@code -Dweir.seed=N} gives another history. */
@ExtendWith(SharedStack.class)
class LiveDatabaseIT {
    private static final long SEED = Long.getLong("weir.seed", 1);
    private static final int ROUNDS = 10;
    private static final int ROW_CHANGES_PER_STEP = 25;

    private final Random random = new Random(SEED);
    private final Connector source = Project.locate().connector("postgres-source.json");

    @Test
    void mirrorsEqualTheDatabase(Stack stack) {
        try (Database database = stack.postgres().connect()) {
            List<RandomTable> tables = createTables(database);
            tables.forEach(this::changeRows);
            stack.worker().deploy(source);
            stack.awaitCaptured(source);
            List<Sink> sinks = List.of(
                    Sink.shipped(stack, "mirror-sink.json").deploy(),
                    Sink.of(stack, "shop\\..*").with(Converter.AVRO).deploy());

            // Waiting after each round spreads the history over many commits.
            for (int round = 0; round < ROUNDS; round++) {
                for (RandomTable table : tables) {
                    changeRows(table);
                    table.alter();
                    changeRows(table);
                }
                stack.awaitCaptured(source);
                sinks.forEach(Sink::awaitDrained);
            }

            assertThat(TopicReader.read(stack, "shop.public.documents"))
                    .as("the history leaves some large value unchanged")
                    .anyMatch(event -> String.valueOf(event.value()).contains("__debezium_unavailable_value"));
            for (Sink sink : sinks) {
                tables.forEach(table -> assertMirrors(database, table, sink.table("shop.public." + table.name())));
            }
        }
    }

    private List<RandomTable> createTables(Database database) {
        List<RandomTable> tables = List.of(
                new RandomTable(database, random, "accounts", List.of(INT), List.of(TEXT, PRICE, DATE, BOOLEAN, INT)),
                new RandomTable(
                        database,
                        random,
                        "documents",
                        List.of(BIGINT),
                        List.of(LARGE_TEXT, LARGE_BYTES, LARGE_ARRAY, TEXT, INT)),
                new RandomTable(
                        database, random, "lines", List.of(TEXT, DATE, SMALLINT), List.of(PRICE, LARGE_TEXT, INT)),
                new RandomTable(database, random, "devices", List.of(GUID), List.of(INSTANT, MILLIS, JSON, TAGS, REAL)),
                new RandomTable(database, random, "counters", List.of(SMALLINT), List.of(SMALLINT)));
        database.execute("ALTER TABLE lines REPLICA IDENTITY FULL");
        return tables;
    }

    private void changeRows(RandomTable table) {
        for (int i = 0; i < ROW_CHANGES_PER_STEP; i++) {
            table.changeRow();
        }
    }

    private static void assertMirrors(Database database, RandomTable table, PaimonTable mirror) {
        List<Map<String, Object>> expected = Values.map(database.query("SELECT * FROM " + table.name()), Values::plain);
        List<Map<String, Object>> actual = mirror.rows();
        // A mirror keeps the columns that the database has dropped.
        actual.forEach(row -> row.keySet().retainAll(table.columns()));

        assertThat(expected).isNotEmpty();
        Values.assertSameRows(table.name() + " with seed " + SEED, expected, actual);
        assertThat(mirror.changelog()).map(Change::kind).contains("+I", "-U", "+U", "-D");
        Values.assertChangelogRebuilds(mirror);
    }
}
