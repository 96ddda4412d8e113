package io.weir.benchmarks;

import java.nio.file.Path;
import java.util.Locale;

/** The two sides of a comparison. */
enum Side {
    WEIR,
    PAIMON;

    /** An engine whose table is in {@code warehouse}, and whose local files go to {@code cache}. */
    Engine engine(Workload workload, Path warehouse, Path cache) {
        return switch (this) {
            case WEIR -> new WeirEngine(workload, warehouse, cache);
            case PAIMON -> new PaimonEngine(workload, warehouse, cache);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
