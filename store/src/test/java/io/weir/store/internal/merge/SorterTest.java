package io.weir.store.internal.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.data.BytesColumn;
import io.weir.store.internal.key.SortKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SorterTest {
    @Test
    void agreesWithAStableComparisonSort() {
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            int sharedZeros = random.nextInt(20);
            int longest = 1 + random.nextInt(20);
            int alphabet = 1 + random.nextInt(3);
            BytesColumn[] chunks = new BytesColumn[1 + random.nextInt(3)];
            List<Integer> expected = new ArrayList<>();
            for (int chunk = 0; chunk < chunks.length; chunk++) {
                chunks[chunk] = SortKeys.newColumn();
                for (int row = 0, rows = random.nextInt(2000); row < rows; row++) {
                    byte[] key = new byte[sharedZeros + random.nextInt(longest)];
                    for (int i = sharedZeros; i < key.length; i++) {
                        key[i] = (byte) (127 * random.nextInt(alphabet));
                    }
                    chunks[chunk].appendObject(key);
                    expected.add(Sorter.position(chunk, row));
                }
            }
            Comparator<Integer> byKey = Comparator.comparing(
                    at -> (byte[]) chunks[Sorter.chunk(at)].get(Sorter.row(at)), Arrays::compareUnsigned);
            expected.sort(byKey);
            BitSet repeated = new BitSet();
            for (int i = 1; i < expected.size(); i++) {
                repeated.set(i - 1, byKey.compare(expected.get(i - 1), expected.get(i)) == 0);
            }

            Sorter.Sorted sorted = Sorter.sort(chunks);

            assertThat(Arrays.stream(sorted.positions()).boxed().toList())
                    .as("seed %s", seed)
                    .isEqualTo(expected);
            assertThat(sorted.repeated()).as("seed %s", seed).isEqualTo(repeated);
        }
    }
}
