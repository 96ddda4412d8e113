package io.weir.store.internal.option;

import io.weir.store.api.WeirException;
import java.util.List;
import java.util.stream.Stream;

/** How the new files of one level are written. */
public record Encoding(FileFormat format, Compression compression, int zstdLevel, long blockBytes) {
    /** Tables that were tuned for Paimon ask for hundreds of megabytes, which each flush would hold. */
    public static final long MOST_BLOCK_BYTES = 32 << 20;

    private static final int UNNAMED_LEVEL = -1;

    public static Encoding of(Options options, int level) {
        return new Encoding(
                options.get(FileOptions.FORMAT_PER_LEVEL).getOrDefault(level, options.get(FileOptions.FILE_FORMAT)),
                options.get(FileOptions.COMPRESSION_PER_LEVEL)
                        .getOrDefault(level, options.get(FileOptions.FILE_COMPRESSION)),
                options.get(FileOptions.ZSTD_LEVEL),
                Math.min(MOST_BLOCK_BYTES, options.get(FileOptions.BLOCK_SIZE)));
    }

    /** Whether any level has this format. */
    public static boolean uses(Options options, FileFormat format) {
        return all(options).stream().anyMatch(encoding -> encoding.format == format);
    }

    /** Refuses a compression that its level's format does not have. */
    static void check(Options options) {
        for (Encoding encoding : all(options)) {
            if (!encoding.format.compressions().contains(encoding.compression)) {
                throw new WeirException(
                        WeirException.Kind.INVALID,
                        "Cannot use file.compression=%s for %s files. Choose among %s, or give each level its own with file.compression.per.level."
                                .formatted(encoding.compression, encoding.format, encoding.format.compressions()));
            }
        }
    }

    private static List<Encoding> all(Options options) {
        return Stream.of(
                        List.of(UNNAMED_LEVEL),
                        options.get(FileOptions.FORMAT_PER_LEVEL).keySet(),
                        options.get(FileOptions.COMPRESSION_PER_LEVEL).keySet())
                .flatMap(levels -> levels.stream().map(level -> of(options, level)))
                .toList();
    }
}
