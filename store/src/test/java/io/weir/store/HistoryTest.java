package io.weir.store;

import io.weir.store.testing.Seeds;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random tables go through random histories, and must agree with the model at every step. */
class HistoryTest {
    static LongStream seeds() {
        return Seeds.upTo(30);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void agreesWithTheModel(long seed, @TempDir Path folder) {
        History history = new History(seed, folder);
        try (history) {
            history.run();
        } catch (Exception | AssertionError e) {
            throw Seeds.failure(seed, history, e);
        }
    }
}
