package io.weir.store.internal.option;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * What it would mean to ignore each of the Paimon options that Weir does not have.
 *
 * <p>A rule is a key, with at most one {@code *} for any text. After {@code =} comes the value that turns the feature
 * off. The first rule that matches decides.
 */
final class PaimonOptions {
    enum Effect {
        /** The option is at the value that describes what Weir does. */
        NONE,
        /** It steers a Paimon process or describes the table, and says nothing of what the table holds. */
        TUNING,
        /** A writer would break a promise that the option makes. */
        WRITES,
        /** Even a reader would be wrong. */
        READS
    }

    record Rule(String pattern, Optional<String> off, Effect effect) {
        boolean matches(String key) {
            int star = pattern.indexOf('*');
            return star < 0
                    ? key.equals(pattern)
                    : key.startsWith(pattern.substring(0, star)) && key.endsWith(pattern.substring(star + 1));
        }
    }

    private static final List<Rule> READS = rules(Effect.READS, """
            branch=main bucket-function.type=default chain-table.enabled=false data-evolution.enabled=false
            data-file.path-directory pk-clustering-override=false
            primary-key.nullable=false query-auth.enabled=false scan.fallback-*branch scan.primary-branch
            sequence.snapshot-ordering=false type=table blob-*field vector-field video-frame-field
            """);

    private static final List<Rule> WRITES = rules(Effect.WRITES, """
            changelog-file.* clustering.incremental=false clustering.columns
            commit.callback*
            data-file.external-paths.strategy=none data-file.external-paths* data-file.prefix=data-
            fields.* file-index.*.columns file.suffix.include.compression=false index-file-in-data-file-dir=false
            metadata.stats-keep-first-n-columns=-1 metadata.stats-mode.per.level
            metastore.partitioned-table=false metastore.tag-to-partition parquet.encryption.*
            pk-*.index.columns row-tracking.enabled=false
            snapshot.clean-empty-directories=false snapshot.expire.clean-empty-directories=false
            target-file-row-num visibility-callback.enabled=false
            """);

    private static final List<Rule> TUNING = rules(Effect.TUNING, """
            add-column-before-partition alter-column-* async-file-write auto-create avro.* batch-scan-mode blob*
            bucket-append-ordered cache-page-size chain-table.* clustering.* comment
            commit.* compaction.* consumer-id consumer.* continuous* cross-partition-upsert.* data-evolution.*
            delete-file.thread-num delete.force-produce-changelog deletion-vector* disable-explicit-type-casting
            dynamic-bucket.* dynamic-partition-overwrite end-input.* file-index.* file-operation.*
            file-reader-async-threshold format-table.* full-text-index.* global-index.* incremental-*
            key-value.sequence_number.enabled local-* lookup* manifest* materialized-table.* metadata.iceberg.*
            metastore.* orc.* overwrite-upgrade owner page-size parquet.* partition partition.* path postpone.*
            primary-key provider read.* row-tracking.* scalar-index.* scan.* sink.*
            snapshot.expire.execution-mode snapshot.ignore-empty-commit sort-*
            source.* spill-* stream* table-read.* tag.* variant.* vector* visibility-callback.* write-* write.*
            zorder.*
            """);

    static final List<Rule> RULES =
            List.of(READS, WRITES, TUNING).stream().flatMap(List::stream).toList();

    private PaimonOptions() {}

    /** Empty if no Paimon option has such a key. */
    static Optional<Effect> effect(String key, String value) {
        return RULES.stream()
                .filter(rule -> rule.matches(key))
                .findFirst()
                .map(rule ->
                        rule.off().filter(value.strip()::equalsIgnoreCase).isPresent() ? Effect.NONE : rule.effect());
    }

    private static List<Rule> rules(Effect effect, String text) {
        return Arrays.stream(text.strip().split("\\s+"))
                .map(rule -> rule.split("=", 2))
                .map(parts -> new Rule(parts[0], Arrays.stream(parts).skip(1).findFirst(), effect))
                .toList();
    }
}
