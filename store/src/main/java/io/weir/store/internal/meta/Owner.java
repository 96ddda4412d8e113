package io.weir.store.internal.meta;

/**
 * Who applies a slot: whichever task holds this partition of this source. So ownership follows a rebalance without a
 * commit.
 *
 * @param takeovers how often the slot has been taken over since it was last applied
 */
public record Owner(String source, String partition, long sinceMillis, int takeovers) {
    public Json toJson() {
        return new Json()
                .put("source", source)
                .put("partition", partition)
                .put("since", sinceMillis)
                .put("takeovers", takeovers);
    }

    public static Owner fromJson(Json json) {
        return new Owner(
                json.text("source"), json.text("partition"), json.number("since"), (int) json.number("takeovers"));
    }
}
