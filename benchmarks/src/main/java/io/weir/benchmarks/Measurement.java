package io.weir.benchmarks;

/**
 * The result of one trial.
 *
 * @param units the events written, or the rows read, while {@code cost} was counted
 */
record Measurement(Cost cost, long units, Digest digest) {
    /** The operating system reports a process's CPU time in steps of this size. */
    private static final double CPU_TICK_SECONDS = 0.01;

    double cpuPerMillion() {
        return Math.max(cost.cpuSeconds(), CPU_TICK_SECONDS) * 1e6 / units;
    }

    double wallPerMillion() {
        return cost.wallSeconds() * 1e6 / units;
    }
}
