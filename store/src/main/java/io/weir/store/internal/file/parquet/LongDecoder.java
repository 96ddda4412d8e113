package io.weir.store.internal.file.parquet;

import io.weir.store.data.Column;
import io.weir.store.data.LongColumn;
import io.weir.store.internal.file.format.Survivors;
import io.weir.store.internal.memory.SpareArrays;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Decodes booleans and numbers of up to 64 bits, a page at a time. */
final class LongDecoder implements ValueDecoder {
    private final Type type;
    private final int length;
    private long[] dictionary = new long[0];
    private long[] values = new long[0];
    private int position;

    LongDecoder(Leaf leaf) {
        this.type = leaf.storedType();
        this.length = leaf.storedLength();
    }

    @Override
    public ByteSink pageBuffer(Scratch scratch) {
        return scratch.page;
    }

    @Override
    public void loadDictionary(ByteSource in, int count) {
        dictionary = new long[count];
        readPlain(in, dictionary, count);
    }

    @Override
    public void dropDictionary() {
        dictionary = new long[0];
    }

    @Override
    public void loadPage(Encoding encoding, ByteSource in, int count, Scratch scratch) {
        values = SpareArrays.atLeast(values, count);
        position = 0;
        switch (encoding) {
            case PLAIN -> readPlain(in, values, count);
            case PLAIN_DICTIONARY, RLE_DICTIONARY -> lookUp(in, scratch.ints(count), count);
            case DELTA_BINARY_PACKED -> readDeltas(in, count);
            case BYTE_STREAM_SPLIT -> readPlain(ValueDecoder.joinStreams(in, count, length), values, count);
            case RLE -> readRuns(in, scratch.ints(count), count);
            default -> throw ValueDecoder.misplaced(encoding);
        }
    }

    private void readPlain(ByteSource in, long[] into, int count) {
        int bits = type == Type.BOOLEAN ? 1 : Byte.SIZE * length;
        int start = in.take(BitPacking.byteLength(count, bits));
        Malformed.unless(in.remaining() == 0, "a page has the wrong size");
        if (length == Long.BYTES) {
            ByteBuffer.wrap(in.bytes(), start, count * length)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .get(into, 0, count);
        } else {
            BitPacking.unpack(in.bytes(), start, bits, into, 0, count);
        }
        normalize(into, count);
    }

    private void lookUp(ByteSource in, int[] ids, int count) {
        ValueDecoder.decodeIds(in, ids, count);
        for (int i = 0; i < count; i++) {
            values[i] = dictionary[ids[i]];
        }
    }

    private void readDeltas(ByteSource in, int count) {
        Delta.decode(in, values, count);
        normalize(values, count);
    }

    private void readRuns(ByteSource in, int[] bits, int count) {
        if (type != Type.BOOLEAN) {
            throw ValueDecoder.misplaced(Encoding.RLE);
        }
        Rle.decode(in.slice(in.readInt()), 1, bits, count);
        for (int i = 0; i < count; i++) {
            values[i] = bits[i] & 1;
        }
    }

    /** Gives values the form that columns promise: signs extended, and one NaN. */
    private void normalize(long[] numbers, int count) {
        if (type == Type.INT32) {
            for (int i = 0; i < count; i++) {
                numbers[i] = (int) numbers[i];
            }
        } else if (type == Type.FLOAT) {
            for (int i = 0; i < count; i++) {
                numbers[i] = Float.floatToIntBits(Float.intBitsToFloat((int) numbers[i]));
            }
        } else if (type == Type.DOUBLE) {
            for (int i = 0; i < count; i++) {
                numbers[i] = Double.doubleToLongBits(Double.longBitsToDouble(numbers[i]));
            }
        }
    }

    @Override
    public long byteLength(int count) {
        return (long) Long.BYTES * count;
    }

    @Override
    public void read(Column into, int count) {
        int start = into.size();
        System.arraycopy(values, position, ((LongColumn) into).extend(count), start, count);
        position += count;
    }

    @Override
    public void readSurvivors(Column into, Survivors kept) {
        int start = into.size();
        long[] column = ((LongColumn) into).extend(kept.size());
        for (int i = 0; i < kept.size(); i++) {
            column[start + i] = values[position + kept.row(i)];
        }
        position += kept.stretch();
    }

    @Override
    public void skip(int count) {
        position += count;
    }

    @Override
    public void giveBack() {
        values = SpareArrays.giveBack(values);
    }
}
