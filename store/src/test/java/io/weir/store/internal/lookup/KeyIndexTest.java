package io.weir.store.internal.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyIndexTest {
    private static final List<Field> FIELDS = Field.parseAll("id BIGINT, version BIGINT");

    // Enough for several segments, with some keys' two records on either side of a step's end.
    private static final int KEYS = 300_000;

    @TempDir
    Path folder;

    @Test
    void findsEachKeysLastRecordAndNoOtherKey() {
        try (KeyIndex index = KeyIndex.spill(evenKeysTwice(), FIELDS, folder)) {
            Records probe = new Records(FIELDS);
            Batch found = new Batch(FIELDS);
            Hit hit = new Hit();
            for (long id = -1; id <= 2L * KEYS; id++) {
                probe.clear();
                add(probe, id, 0);
                if (index.find(probe.keys(), 0, SortKeys.hash(probe.keys(), 0), hit)) {
                    hit.appendTo(found, RowKind.INSERT);
                }
            }
            assertLastVersions(found);
        }
    }

    @Test
    void scansEachKeysLastRecord() {
        try (KeyIndex index = KeyIndex.spill(evenKeysTwice(), FIELDS, folder)) {
            Run run = index.scan(0, true);
            Records records = new Records(FIELDS);
            Batch found = new Batch(FIELDS);
            while (run.next(records)) {
                found.appendRange(records.rows(), 0, records.size());
            }
            assertLastVersions(found);
        }
        assertThat(folder).isEmptyDirectory();
    }

    private static void assertLastVersions(Batch found) {
        assertThat(found.size()).isEqualTo(KEYS);
        assertThat(IntStream.range(0, KEYS).filter(row -> !found.row(row).equals(List.of(2L * row, 1L))))
                .isEmpty();
    }

    private static Run evenKeysTwice() {
        int[] next = {0};
        return into -> {
            into.clear();
            for (; next[0] < 2 * KEYS && into.size() < 1001; next[0]++) {
                add(into, next[0] - next[0] % 2, next[0] % 2);
            }
            return into.size() > 0;
        };
    }

    private static void add(Records into, long id, long version) {
        into.rows().add(RowKind.INSERT, id, version);
        SortKeys.append(new Column[] {into.rows().column(0)}, into.size() - 1, into.size(), into.keys());
    }
}
