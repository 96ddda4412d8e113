package io.weir.store.internal.file.parquet;

import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.internal.file.format.FormatReader;
import io.weir.store.internal.file.format.RowHint;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.roaringbitmap.RoaringBitmap;

/** Reads one file from start to end, holding one page of each wanted column. One thread only. */
public final class ParquetReader implements FormatReader {
    private final Storage storage;
    private final String path;
    private final FileSource file;
    private final FileMetaData metadata;
    private final List<Field> wanted;
    private final Layout layout;
    private RowStream rows;
    private boolean usable = true;

    /**
     * Opens a file and reads its footer.
     *
     * @param wanted typed as in the schema that wrote the file, and found by name, as are the members of a ROW. One
     *     that the file lacks reads as null.
     */
    public ParquetReader(Storage storage, String path, long size, List<Field> wanted) {
        this.storage = storage;
        this.path = path;
        this.wanted = wanted;
        this.file = new FileSource(storage.open(path, size), size);
        try {
            this.metadata = Footer.read(file);
            this.layout = new Layout(metadata.getSchema(), wanted);
            this.rows = stream(RowStream.Chooser.ALL);
            Malformed.unless(
                    metadata.getRow_groups().stream()
                                    .mapToLong(RowGroup::getNum_rows)
                                    .sum()
                            == metadata.getNum_rows(),
                    "its row counts disagree");
        } catch (IOException | RuntimeException e) {
            file.close();
            throw explain(e, storage, path);
        }
    }

    @Override
    public int read(Column[] into, int maxRows) {
        requireUsable();
        try {
            return rows.read(into, maxRows);
        } catch (IOException | RuntimeException e) {
            throw fail(e);
        }
    }

    @Override
    public void narrow(RowHint hint) {
        rows = stream(new RowSieve(file, metadata, hint, wanted));
    }

    @Override
    public boolean leaveOut(RoaringBitmap deleted) {
        rows.leaveOut(deleted);
        return true;
    }

    @Override
    public long skip() {
        requireUsable();
        try {
            return rows.skip();
        } catch (IOException | RuntimeException e) {
            throw fail(e);
        }
    }

    private RowStream stream(RowStream.Chooser chooser) {
        return new RowStream(file, metadata.getRow_groups(), layout, wanted.size(), chooser);
    }

    private void requireUsable() {
        if (!usable) {
            throw new IllegalStateException("The reader of %s has failed or been closed.".formatted(path));
        }
    }

    private WeirException fail(Exception failure) {
        usable = false;
        return explain(failure, storage, path);
    }

    /** Decoders trust array bounds and libraries to stop them, so damage arrives as many kinds of exception. */
    private static WeirException explain(Exception failure, Storage storage, String path) {
        String action = "Cannot read %s in %s: ".formatted(path, storage.location());
        if (failure instanceof WeirException known) {
            return known;
        }
        if (failure instanceof ClassCastException || failure instanceof IllegalStateException) {
            return new WeirException(
                    WeirException.Kind.INTERNAL, action + "the rows do not fit the columns given for them.", failure);
        }
        if (failure instanceof UnsupportedOperationException) {
            return new WeirException(
                    WeirException.Kind.UNSUPPORTED,
                    action + failure.getMessage() + ". Rewrite it with Paimon's default Parquet settings.",
                    failure);
        }
        String what = failure instanceof Malformed ? failure.getMessage() : "it cannot be decoded";
        return new WeirException(
                WeirException.Kind.CORRUPT,
                action + "the file is damaged (%s). Restore it from a backup.".formatted(what),
                failure);
    }

    @Override
    public void close() {
        usable = false;
        file.close();
    }
}
