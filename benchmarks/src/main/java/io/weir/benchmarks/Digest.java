package io.weir.benchmarks;

/**
 * What a table holds.
 *
 * @param checksum the wrapping sum of every number and of every string's length in bytes
 */
record Digest(long rows, long checksum) {
    @Override
    public String toString() {
        return rows + " rows with checksum " + checksum;
    }
}
