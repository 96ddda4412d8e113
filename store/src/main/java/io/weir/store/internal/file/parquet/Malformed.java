package io.weir.store.internal.file.parquet;

/** Bytes that break the format. {@link ParquetReader} adds the file's name. */
final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Malformed(String what) {
        super(what);
    }

    static void unless(boolean holds, String otherwise) {
        if (!holds) {
            throw new Malformed(otherwise);
        }
    }
}
