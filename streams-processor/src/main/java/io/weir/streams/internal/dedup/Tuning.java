package io.weir.streams.internal.dedup;

import java.time.Duration;

/** The settings of a deduplication that say nothing about its table. */
public record Tuning(String name, Duration interval, long cacheBytes, boolean isTestDriver) {
    public static final Tuning DEFAULT = new Tuning("weir-first-row", Duration.ofSeconds(10), 8 << 20, false);

    public Tuning {
        if (!name.matches("[\\w.-]{1,100}")) {
            throw new IllegalArgumentException(
                    "A name is 1 to 100 letters, digits, '.', '_' and '-', not '%s'.".formatted(name));
        }
    }

    public Tuning withName(String value) {
        return new Tuning(value, interval, cacheBytes, isTestDriver);
    }

    public Tuning withInterval(Duration value) {
        return new Tuning(name, value, cacheBytes, isTestDriver);
    }

    public Tuning withCacheBytes(long value) {
        return new Tuning(name, interval, value, isTestDriver);
    }

    public Tuning withTestDriver() {
        return new Tuning(name, interval, cacheBytes, true);
    }
}
