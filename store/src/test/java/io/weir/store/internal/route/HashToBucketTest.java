package io.weir.store.internal.route;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HashToBucketTest {
    @Test
    void keepsEveryHashAsItGrowsFromHeapToDisk(@TempDir Path folder) {
        Map<Integer, Integer> expected = new HashMap<>(Map.of(0, 0, -1, 32_766));
        Random random = new Random(1);
        random.ints(50_000).forEach(hash -> expected.put(hash, random.nextInt(100)));
        try (HashToBucket buckets = new HashToBucket(0, folder)) {
            expected.forEach(buckets::put);

            assertThat(expected)
                    .allSatisfy((hash, bucket) -> assertThat(buckets.get(hash)).isEqualTo(bucket));
            assertThat(random.ints(1000)
                            .filter(hash -> !expected.containsKey(hash))
                            .map(buckets::get))
                    .containsOnly(Assigner.NONE);
        }
    }
}
