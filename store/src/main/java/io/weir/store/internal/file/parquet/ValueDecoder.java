package io.weir.store.internal.file.parquet;

import io.weir.store.data.Column;
import io.weir.store.internal.file.format.Survivors;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Hands out the values of one leaf's current page, leaving out nulls. */
sealed interface ValueDecoder permits LongDecoder, BytesDecoder, WideDecoder {
    static ValueDecoder of(Leaf leaf) {
        if (!leaf.holdsBytes()) {
            return new LongDecoder(leaf);
        }
        return leaf.storedType() == Type.BYTE_ARRAY ? new BytesDecoder(0) : new WideDecoder(leaf);
    }

    /** Where to put the next page, which must last for as long as this decoder needs its bytes. */
    ByteSink pageBuffer(Scratch scratch);

    void loadDictionary(ByteSource in, int count);

    /** Forgets the dictionary, at the end of a chunk. */
    void dropDictionary();

    /** Moves on to a page of at least one value. */
    void loadPage(Encoding encoding, ByteSource in, int count, Scratch scratch);

    /** The most bytes that the next values take up in a column. */
    long byteLength(int count);

    /** Appends the next values. */
    void read(Column into, int count);

    /** Passes over the next values. */
    void skip(int count);

    /** Appends some of the next values, and passes over the others. */
    default void readSurvivors(Column into, Survivors kept) {
        for (int run = 0; run < kept.runCount(); run++) {
            read(into, kept.keptIn(run));
            skip(kept.deletedAfter(run));
        }
    }

    /** Hands its memory on to other work, after the last page. */
    void giveBack();

    /** Decodes dictionary ids, which the caller has to check. */
    static void decodeIds(ByteSource in, int[] into, int count) {
        Rle.decode(in, in.readByte(), into, count);
    }

    /** Undoes BYTE_STREAM_SPLIT, which stores all first bytes, then all second bytes, and so on. */
    static ByteSource joinStreams(ByteSource in, int count, int length) {
        int size = in.remaining();
        Malformed.unless(size == (long) count * length, "a page has the wrong size");
        int start = in.take(size);
        byte[] bytes = in.bytes();
        byte[] streams = Arrays.copyOfRange(bytes, start, start + size);
        for (int stream = 0; stream < length; stream++) {
            for (int i = 0; i < count; i++) {
                bytes[start + i * length + stream] = streams[stream * count + i];
            }
        }
        return new ByteSource(bytes, start, start + size);
    }

    static Malformed misplaced(Encoding encoding) {
        return new Malformed("a page has an encoding that its type cannot have: " + encoding);
    }
}
