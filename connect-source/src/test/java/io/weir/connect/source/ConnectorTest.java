package io.weir.connect.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.weir.store.Weir;
import io.weir.store.api.At;
import io.weir.store.api.Env;
import io.weir.store.api.Table;
import io.weir.store.api.Warehouse;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings, start modes and the search for tables. */
class ConnectorTest extends SourceFixture {
    @Test
    void isListedForTheServiceLoader() {
        assertThat(ServiceLoader.load(SourceConnector.class)).hasAtLeastOneElementOfType(WeirSourceConnector.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    weir.scan.mode=latest-full                                | r 1 >c; u 1 c>d
                    weir.scan.mode=LATEST                                     | u 1 c>d
                    weir.scan.snapshot-id=2                                   | u 1 a>b; u 1 b>c; u 1 c>d
                    weir.scan.snapshot-id=4                                   | u 1 c>d
                    weir.scan.mode=from-snapshot-full weir.scan.snapshot-id=2 | r 1 >b; u 1 b>c; u 1 c>d
                    weir.scan.tag-name=two                                    | r 1 >b; u 1 b>c; u 1 c>d
                    weir.scan.mode=from-snapshot weir.scan.tag-name=two       | u 1 a>b; u 1 b>c; u 1 c>d
                    weir.scan.timestamp-millis=1700000002000                  | u 1 a>b; u 1 b>c; u 1 c>d
                    weir.scan.timestamp-millis=1700000002001                  | u 1 b>c; u 1 c>d
                    weir.scan.timestamp-millis=0                              | c 1 >a; u 1 a>b; u 1 b>c; u 1 c>d
                    """)
    void eachModeStartsWhereItSays(String settings, String expected) {
        create(KEYED, LOOKUP);
        for (int second = 1; second <= 3; second++) {
            Clock clock = Clock.fixed(Instant.ofEpochSecond(1_700_000_000 + second), ZoneOffset.UTC);
            try (Warehouse then =
                    Weir.open(root().toString(), Env.system().withClock(clock).withCacheDir(folder))) {
                commit(then.table("db.t"), "+I 1 " + (char) ('a' + second - 1));
            }
        }
        table().tags().create("two", new At.SnapshotId(2));

        options(settings).forEach(worker::with);
        worker.start(1);
        commit("+I 1 d");

        assertThat(events(worker.drain())).containsExactly(expected.split("; "));
    }

    @Test
    void aTagCanStartASourceOnlyWhileTheChangesAfterItRemain() {
        create(KEYED, LOOKUP, KEEP_ONE);
        commit("+I 1 a");
        table().tags().create("first", At.LATEST);
        commit("+I 1 b");

        assertThat(events(worker.with("weir.scan.tag-name", "first").start(1).drain()))
                .containsExactly("r 1 >a", "u 1 a>b");

        worker.close();
        worker.reset();
        commit("+I 1 c");
        assertThatThrownBy(() -> worker.start(1)).hasMessageContaining("snapshot 2 has expired");
    }

    @ParameterizedTest
    @CsvSource({"1, snapshot 1 has expired", "4, its next will be 3"})
    void aWrongStartLeavesNoPinSoCorrectingItIsEnough(int wrong, String message) {
        create(KEYED, LOOKUP, KEEP_ONE);
        commit("+I 1 a");
        commit("+I 2 b");

        assertThatThrownBy(() ->
                        worker.with("weir.scan.snapshot-id", wrong).start(1).drain())
                .hasMessageContainingAll("db.t", message);
        worker.close();

        assertThat(table().consumers().list()).isEmpty();
        assertThat(events(worker.with("weir.scan.snapshot-id", 2).start(1).drain()))
                .containsExactly("c 2 >b");
    }

    @Test
    void aRegexFindsALaterTableAndSendsAllOfIt() throws InterruptedException {
        create(KEYED);
        commit("+I 1 old");
        worker.with("weir.tables", "").with("weir.tables.regex", "db\\..*").with("weir.scan.mode", "latest");
        worker.with("weir.discovery.interval.ms", 20).start(2);

        commit(warehouse.create("other.t", KEYED, Map.of()), "+I 2 no");
        commit(warehouse.create("db.later", KEYED, Map.of()), "+I 3 yes");
        assertThat(worker.reconfigured.await(5, TimeUnit.MINUTES)).isTrue();

        assertThat(events(worker.startTasks(2).drain())).containsExactly("c 3 >yes");
        assertThat(worker.topic.get(0).topic()).isEqualTo("db.later");
    }

    @ParameterizedTest
    @CsvSource({"weir.tables, db.größe", "weir.tables.regex, db[.].*"})
    void aTableWhoseNameIsNotAsciiGetsATopicThatKafkaTakes(String key, String value) {
        assumeThat(System.getProperty("sun.jnu.encoding"))
                .as("the encoding of file names")
                .isEqualTo("UTF-8");
        commit(warehouse.create("db.größe", KEYED, Map.of()), "+I 1 a");

        assertThat(worker.with("weir.tables", "").with(key, value).start(1).drain())
                .map(SourceRecord::topic)
                .containsExactly("db.gr_u00f6_u00dfe");
    }

    @Test
    void aFullReadMakesWayForAnotherTablesChanges() {
        create(KEYED);
        commit(inserts(0, 100, "a"));
        Table live = warehouse.create("db.live", KEYED, Map.of());
        worker.with("weir.tables", " db.t, db.live,")
                .with("weir.poll.max.records", 10)
                .start(1);
        worker.next(0);
        commit(live, "+I 1 now");

        assertThat(events(worker.next(0))).contains("c 1 >now");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    weir.table=t                                    | weir.table                 | Did you mean weir.tables?
                    wier.topic=t                                    | wier.topic                 | Did you mean weir.topic?
                    weir.warehouse=relative                         | weir.warehouse             | absolute
                    weir.tables=db.*                                | weir.tables                | weir.tables.regex
                    weir.tables.regex=.*                            | weir.tables                | not both
                    weir.tables.regex=(                             | weir.tables.regex          | Unclosed group
                    weir.topic=${topic}                             | weir.topic                 | ${table}
                    weir.envelope=canal                             | weir.envelope              | UPSERT
                    weir.lanes=0                                    | weir.lanes                 | at least 1
                    weir.scan.mode=compacted-full                   | weir.scan.mode             | no scan mode 'compacted-full'
                    weir.scan.mode=from-timestamp                   | weir.scan.mode             | needs weir.scan.timestamp-millis
                    weir.scan.mode=latest weir.scan.tag-name=x      | weir.scan.mode             | takes no other
                    weir.scan.snapshot-id=1 weir.scan.tag-name=x    | weir.scan.mode             | only one of
                    weir.scan.snapshot-id=0                         | weir.scan.snapshot-id      | from 1
                    weir.scan.timestamp-millis=1700000000           | weir.scan.timestamp-millis | not seconds
                    weir.scan.timestamp-millis=1700000000000000     | weir.scan.timestamp-millis | in the future
                    """)
    void aWrongSettingIsNamed(String settings, String key, String message) {
        assertThat(problems()).isEmpty();
        options(settings).forEach(worker::with);

        assertThat(String.join(" ", problems().get(key))).containsIgnoringCase(message);
        assertThatThrownBy(() -> worker.start(1))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(key);
    }

    private Map<String, List<String>> problems() {
        return new WeirSourceConnector()
                .validate(worker.settings).configValues().stream()
                        .filter(value -> !value.errorMessages().isEmpty())
                        .collect(Collectors.toMap(ConfigValue::name, ConfigValue::errorMessages));
    }
}
