package io.weir.cli.internal.command;

/** Words for amounts. */
final class Counts {
    private Counts() {}

    static String of(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
