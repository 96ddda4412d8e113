package io.weir.store.internal.file.parquet;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Decodes wide decimals and timestamps: byte strings of one length, converted to a column's form. */
final class WideDecoder implements ValueDecoder {
    private final boolean isTimestamp;
    private final int storedLength;
    private final int length;
    private final BytesDecoder stored;
    private final BytesColumn unconverted = (BytesColumn) Column.of(DataType.BYTES);

    WideDecoder(Leaf leaf) {
        isTimestamp = leaf.storedType() == Type.INT96;
        storedLength = leaf.storedLength();
        length = Wide.length(leaf.type());
        stored = new BytesDecoder(storedLength);
    }

    @Override
    public ByteSink pageBuffer(Scratch scratch) {
        return stored.pageBuffer(scratch);
    }

    @Override
    public void loadDictionary(ByteSource in, int count) {
        stored.loadDictionary(in, count);
    }

    @Override
    public void dropDictionary() {
        stored.dropDictionary();
    }

    @Override
    public void loadPage(Encoding encoding, ByteSource in, int count, Scratch scratch) {
        stored.loadPage(encoding, in, count, scratch);
    }

    @Override
    public long byteLength(int count) {
        return (long) length * count;
    }

    @Override
    public void read(Column into, int count) {
        unconverted.clear();
        stored.read(unconverted, count);
        BytesColumn column = (BytesColumn) into;
        column.reserve(count, length * count);
        for (int i = 0; i < count; i++) {
            Malformed.unless(unconverted.length(i) == storedLength, "a value has the wrong length");
            int at = column.start(column.size());
            if (isTimestamp) {
                Wide.readInt96(unconverted.bytes(), unconverted.start(i), column.bytes(), at);
            } else {
                Wide.readDecimal(unconverted.bytes(), unconverted.start(i), storedLength, column.bytes(), at);
            }
            column.offsets()[column.size() + 1] = at + length;
            column.advance(1);
        }
    }

    @Override
    public void skip(int count) {
        stored.skip(count);
    }

    @Override
    public void giveBack() {
        stored.giveBack();
    }
}
