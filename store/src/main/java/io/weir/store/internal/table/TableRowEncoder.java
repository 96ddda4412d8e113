package io.weir.store.internal.table;

import io.weir.store.api.RowEncoder;
import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.internal.key.BinaryRowCodec;
import io.weir.store.internal.key.Projection;
import io.weir.store.internal.key.RowCodec;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.read.SchemaMapping;
import io.weir.store.internal.route.Division;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes a row as the four bytes of its schema's id, and then as the inbox does. */
final class TableRowEncoder implements RowEncoder {
    private final TableDir dir;
    private final TableSchema schema;
    private final Projection key;
    private final Projection bucketKey;
    private final BinaryRowCodec bucketCodec;
    private final RowCodec codec = new RowCodec();
    private final Map<Long, Older> olderSchemas = new HashMap<>();
    private ByteBuffer encoded = ByteBuffer.allocate(256);
    private @Nullable Picked picked;

    private record Older(Batch rows, SchemaMapping mapping) {}

    /** The columns of one batch. */
    private final class Picked {
        final Batch rows;
        final Column[] all;
        final Column[] ofKey;
        final Column[] ofBucketKey;

        Picked(Batch rows) {
            this.rows = rows;
            all = rows.columns();
            ofKey = key.of(rows);
            ofBucketKey = bucketKey.of(rows);
        }
    }

    TableRowEncoder(TableDir dir, TableSchema schema) {
        this.dir = dir;
        this.schema = schema;
        List<Field> hashed = schema.bucketKeyFields();
        key = new Projection(schema.schema().fields(), schema.keyFields());
        bucketKey = new Projection(schema.schema().fields(), hashed);
        bucketCodec = BinaryRowCodec.of(hashed);
    }

    @Override
    public void appendKey(Batch rows, int row, BytesColumn into) {
        SortKeys.append(columnsOf(rows).ofKey, row, row + 1, into);
    }

    @Override
    public int bucket(Batch rows, int row, int buckets) {
        return Division.slotOfHash(bucketCodec.hash(columnsOf(rows).ofBucketKey, row), buckets);
    }

    @Override
    public ByteBuffer encode(Batch rows, int row) {
        int length = codec.encode(columnsOf(rows).all, row);
        if (encoded.capacity() < Integer.BYTES + length) {
            encoded = ByteBuffer.allocate(Integer.BYTES + length + length / 2);
        }
        return encoded.clear()
                .putInt(Math.toIntExact(schema.id()))
                .put(codec.bytes(), 0, length)
                .flip();
    }

    @Override
    public void decode(ByteBuffer bytes, Batch into) {
        long id = bytes.getInt(bytes.position());
        codec.load(bytes, bytes.position() + Integer.BYTES, bytes.remaining() - Integer.BYTES);
        if (id == schema.id()) {
            codec.takeRow(into);
        } else {
            Older older = olderSchemas.computeIfAbsent(id, this::older);
            older.rows.clear();
            codec.takeRow(older.rows);
            older.mapping.append(older.rows::column, 0, 1, into::column);
        }
        into.endRow(RowKind.INSERT);
    }

    /** Callers bring one batch again and again, often with a single row. */
    private Picked columnsOf(Batch rows) {
        if (picked == null || picked.rows != rows) {
            picked = new Picked(rows);
        }
        return picked;
    }

    private Older older(long id) {
        if (id > schema.id()) {
            throw new WeirException(
                    WeirException.Kind.UNAVAILABLE,
                    "Cannot decode a row of %s: it has schema %s, which is newer than schema %s. Open the table again."
                            .formatted(dir.name(), id, schema.id()));
        }
        List<Field> stored = dir.schemas().get(id).schema().fields();
        return new Older(
                new Batch(stored), new SchemaMapping(stored, schema.schema().fields()));
    }
}
