package io.weir.store.internal.option;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Every table option that Weir honours, under Paimon's name and with Paimon's default. */
public final class TableOptions {
    private static final List<Option<?>> ALL = new ArrayList<>();
    private static final Pattern COLUMN_STATS_KEY = Pattern.compile("(?s)fields\\.(.+)\\.stats-mode");

    public static final Option<Integer> BUCKET = add(Option.of("bucket", TableOptions::buckets)
            .orElse("-1", "Buckets in each partition of a primary-key table. With -1 they are added as keys arrive."));

    public static final Option<List<String>> BUCKET_KEY = add(Option.of("bucket-key", Values::columns)
            .orUnset(List.of(), "the key", "The primary-key columns whose hash chooses among fixed buckets."));

    public static final Option<Long> DYNAMIC_TARGET_ROWS =
            add(Option.of("dynamic-bucket.target-row-num", text -> Values.number(text, 1, Long.MAX_VALUE))
                    .orElse("2000000", "Keys in a dynamic bucket before the next is started."));

    public static final Option<Integer> DYNAMIC_MAX_BUCKETS =
            add(Option.of("dynamic-bucket.max-buckets", text -> Values.countOrMinusOne(text, Short.MAX_VALUE))
                    .orElse("-1", "The most dynamic buckets in a partition; -1 for no limit."));

    public static final Option<Integer> DYNAMIC_INITIAL_BUCKETS =
            add(Option.of("dynamic-bucket.initial-buckets", Values.integer(1, Short.MAX_VALUE))
                    .orElse("1", "How many tasks can apply rows at once. Each fills dynamic buckets of its own."));

    public static final Option<MergeEngine> MERGE_ENGINE =
            add(Option.of("merge-engine", Values.constant(MergeEngine.class, "partial-update", "aggregation"))
                    .orElse("deduplicate", "`deduplicate` keeps a key's last row, `first-row` its first."));

    public static final Option<ChangelogProducer> CHANGELOG_PRODUCER =
            add(Option.of("changelog-producer", Values.constant(ChangelogProducer.class, "full-compaction"))
                    .orElse(
                            "none",
                            "`none` keeps no changelog. `input` keeps the rows as written. `lookup` compares them"
                                    + " with the stored rows, for true before and after images."));

    public static final Option<Boolean> IGNORE_DELETE = add(Option.of("ignore-delete", Values::bool)
            .alias("first-row.ignore-delete", "deduplicate.ignore-delete", "partial-update.ignore-delete")
            .orElse("false", "Drops `-D` and `-U` rows as they arrive."));

    public static final Option<Integer> COMPACTION_TRIGGER =
            add(Option.of("num-sorted-run.compaction-trigger", Values.atLeast(2))
                    .orElse("5", "Sorted runs in a bucket that start a compaction. Fewer favours reads."));

    public static final Option<Integer> STOP_TRIGGER = add(Option.of("num-sorted-run.stop-trigger", Values.atLeast(2))
            .orDerived(
                    options -> triggerPlus(options, 3),
                    "compaction trigger + 3",
                    "Sorted runs in a bucket at which commits wait for compaction."));

    public static final Option<Integer> NUM_LEVELS = add(Option.of("num-levels", Values.atLeast(2))
            .orDerived(
                    options -> triggerPlus(options, 1),
                    "compaction trigger + 1",
                    "Levels in a bucket. A new `first-row` or `lookup` table gets 64, as each run needs its own."));

    public static final Option<Integer> MAX_SIZE_AMPLIFICATION =
            add(Option.of("compaction.max-size-amplification-percent", Values.atLeast(0))
                    .orElse("200", "All runs are merged once the newer ones exceed this percentage of the oldest."));

    public static final Option<Integer> SIZE_RATIO = add(Option.of("compaction.size-ratio", Values.atLeast(0))
            .orElse(
                    "1",
                    "A compaction takes in the next run if that is at most this percentage larger than its input."));

    public static final Option<Integer> MIN_FILE_NUM = add(Option.of("compaction.min.file-num", Values.atLeast(2))
            .orElse("5", "Small files in a partition of an append table that start a compaction."));

    /** The default here is a primary-key table's; the table's schema knows which applies. */
    public static final Option<Long> TARGET_FILE_SIZE = add(Option.of("target-file-size", Values::size)
            .orUnset(128L << 20, "`128 mb`; `256 mb` without a primary key", "The size at which a data file ends."));

    public static final Option<String> FILE_FORMAT = add(Option.of(
                    "file.format",
                    text -> Values.choice(text, List.of("parquet"), List.of("orc", "avro", "csv", "json", "lance")))
            .orElse("parquet", "The format of data files. Only `parquet`."));

    public static final Option<String> FILE_COMPRESSION = add(Option.of("file.compression", TableOptions::compression)
            .orElse("zstd", "The compression of data files: `zstd` or `none`."));

    public static final Option<Integer> ZSTD_LEVEL =
            add(Option.of("file.compression.zstd-level", Values.integer(-7, 22))
                    .orElse("1", "Higher makes smaller files with more CPU. At most 22."));

    public static final Option<Boolean> THIN_MODE = add(Option.of("data-file.thin-mode", Values::bool)
            .orElse(
                    "false",
                    "Whether Paimon stores key columns once rather than twice, as Weir always does."
                            + " A new primary-key table gets `true`."));

    public static final Option<StatsMode> STATS_MODE = add(Option.of("metadata.stats-mode", StatsMode::parse)
            .orElse(
                    "truncate(16)",
                    "Column statistics in manifests, by which readers skip files:"
                            + " `none`, `counts`, `truncate(n)` or `full`."));

    static final Option<StatsMode> COLUMN_STATS_MODE = add(Option.of("fields.<column>.stats-mode", StatsMode::parse)
            .orUnset(StatsMode.parse("truncate(16)"), "`metadata.stats-mode`", "The same, for one column."));

    public static final Option<Boolean> STATS_DENSE_STORE = add(Option.of("metadata.stats-dense-store", Values::bool)
            .orElse("true", "Leaves columns without statistics out of manifests."));

    public static final Option<String> PARTITION_DEFAULT_NAME =
            add(Option.of("partition.default-name", TableOptions::notEmpty)
                    .orElse("__DEFAULT_PARTITION__", "Stands for a null or blank value in a partition's folder name."));

    public static final Option<Boolean> PARTITION_LEGACY_NAME = add(Option.of("partition.legacy-name", Values::bool)
            .orElse("true", "Names the folder of a DATE partition `19724`. With `false` it is `2024-01-02`."));

    public static final Option<Duration> SNAPSHOT_TIME_RETAINED =
            add(Option.of("snapshot.time-retained", Values::duration)
                    .orElse("1 h", "How long a snapshot and its changelog stay after the next is made."));

    public static final Option<Integer> SNAPSHOTS_MIN = add(Option.of("snapshot.num-retained.min", Values.atLeast(1))
            .orElse("10", "Snapshots that stay however old they are."));

    public static final Option<Integer> SNAPSHOTS_MAX = add(Option.of("snapshot.num-retained.max", Values.atLeast(1))
            .orUnset(Integer.MAX_VALUE, "no limit", "The most snapshots kept, unless a consumer still needs them."));

    public static final Option<Integer> EXPIRE_LIMIT = add(Option.of("snapshot.expire.limit", Values.atLeast(1))
            .orElse("50", "Snapshots removed in one step. Weir takes steps until none is due."));

    public static final Option<Duration> CONSUMER_EXPIRATION = add(Option.of(
                    "consumer.expiration-time", Values::duration)
            .orUnset(Duration.ZERO, "never", "How long a consumer that has stopped reading holds back expiry."));
    public static final Option<Long> MANIFEST_TARGET_SIZE = add(
            Option.of("manifest.target-file-size", Values::size).orElse("8 mb", "The size at which a manifest ends."));

    public static final Option<Integer> MANIFEST_MERGE_COUNT =
            add(Option.of("manifest.merge-min-count", Values.atLeast(1))
                    .orElse("30", "Small manifests that make a commit merge them."));

    public static final Option<Duration> LOOKUP_CACHE_RETENTION =
            add(Option.of("lookup.cache-file-retention", Values::duration)
                    .orElse("1 h", "How long an unused key index stays on local disk."));

    private TableOptions() {}

    /**
     * Checks a new table's options, as far as that is possible without its schema.
     *
     * @return the options as they should be stored
     */
    public static Options check(Map<String, String> options) {
        return OptionRules.forNewTable(options);
    }

    /** The column that a key such as {@code fields.price.stats-mode} is about. */
    public static Optional<String> columnOf(String key) {
        Matcher matcher = COLUMN_STATS_KEY.matcher(key);
        return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
    }

    static List<Option<?>> all() {
        return Collections.unmodifiableList(ALL);
    }

    static Optional<Option<?>> named(String key) {
        if (columnOf(key).isPresent()) {
            return Optional.of(COLUMN_STATS_MODE);
        }
        return ALL.stream().filter(option -> option.names().contains(key)).findFirst();
    }

    private static <T> Option<T> add(Option<T> option) {
        ALL.add(option);
        return option;
    }

    private static int triggerPlus(Options options, long more) {
        return (int) Math.min(Integer.MAX_VALUE, options.get(COMPACTION_TRIGGER) + more);
    }

    private static int buckets(String text) {
        if (text.equals("-2")) {
            throw new Values.NotBuilt("Weir does not support postponed buckets; use -1 or a number of buckets");
        }
        return Values.countOrMinusOne(text, Integer.MAX_VALUE);
    }

    private static String compression(String text) {
        return text.equalsIgnoreCase("uncompressed")
                ? "none"
                : Values.choice(
                        text, List.of("zstd", "none"), List.of("snappy", "gzip", "lz4", "lz4_raw", "lzo", "brotli"));
    }

    private static String notEmpty(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("it must not be empty");
        }
        return text;
    }
}
