package io.weir.store.internal.file.format;

import io.weir.store.data.Column;
import org.roaringbitmap.RoaringBitmap;

/** Reads some columns of one file, in the file's order. One thread only. */
public interface FormatReader extends AutoCloseable {
    /**
     * Appends up to {@code maxRows} rows to the columns of the wanted fields; fewer if they would take more than a few
     * megabytes. After a failure, neither the reader nor the columns' content can be used.
     *
     * @return the number of rows, which is 0 only at the end
     */
    int read(Column[] into, int maxRows);

    /**
     * Before the first read, allows the reader to leave out rows that the hint does not need. It may keep any of them.
     * Afterwards every read must follow a {@link #skip}, and returns rows that are neighbours in the file.
     */
    default void narrow(RowHint hint) {}

    /**
     * After any {@link #narrow} and before the first read, asks the reader to return none of these rows.
     *
     * @return false if it will return them all the same
     */
    default boolean leaveOut(RoaringBitmap deleted) {
        return false;
    }

    /**
     * Moves past the rows that are left out before the next read, or before the end.
     *
     * @return how many rows it and the reads have left out since its last call
     */
    default long skip() {
        return 0;
    }

    @Override
    void close();
}
