package io.weir.store.internal.lookup;

import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.RowKind;
import io.weir.store.internal.key.RowCodec;
import io.weir.store.internal.key.RowUnpacker;
import io.weir.store.internal.key.SortKeys;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * A stretch of a key index that is hashed by itself, so that building an index takes fixed memory.
 *
 * <pre>
 * header   int entries' length, int slot count, int bloom words, int CRC-32C of the rest
 * entries  in key order: int key length, int row length, byte kind, key, row
 *          (a row ends in its int position in the file; the index may hold only that, a long time, or nothing)
 * slots    open addressing; a long holds 32 bits of the key's hash above the entry's offset, or 0
 * bloom    a key sets four bits of one long
 * </pre>
 */
final class Segment {
    static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;
    static final int HEADER_BYTES = 4 * Integer.BYTES;
    static final int ENTRY_HEADER_BYTES = 2 * Integer.BYTES + 1;
    static final int ABSENT = -1;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ORDER);

    private final ByteBuffer bytes;
    private final int slotsStart;
    private final int slotCount;
    private final int bloomStart;
    private final int bloomWords;
    private final byte[] firstKey;
    private final long firstWord;

    /** The bytes must be {@link #isIntact}. */
    Segment(ByteBuffer bytes) {
        this.bytes = bytes;
        slotsStart = HEADER_BYTES + bytes.getInt(0);
        slotCount = bytes.getInt(Integer.BYTES);
        bloomWords = bytes.getInt(2 * Integer.BYTES);
        bloomStart = slotsStart + Long.BYTES * slotCount;
        firstKey = new byte[keyLength(HEADER_BYTES)];
        bytes.get(HEADER_BYTES + ENTRY_HEADER_BYTES, firstKey);
        firstWord = ByteBuffer.wrap(Arrays.copyOf(firstKey, Long.BYTES)).getLong();
    }

    /** The length of the segment that begins with this header. */
    static long length(ByteBuffer header) {
        long words = (long) header.getInt(Integer.BYTES) + header.getInt(2 * Integer.BYTES);
        return HEADER_BYTES + (long) header.getInt(0) + Long.BYTES * words;
    }

    static boolean isIntact(ByteBuffer bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.slice(HEADER_BYTES, bytes.limit() - HEADER_BYTES));
        checksum.update(bytes.slice(0, HEADER_BYTES - Integer.BYTES));
        return (int) checksum.getValue() == bytes.getInt(HEADER_BYTES - Integer.BYTES);
    }

    /** Scales the hash's upper half to a slot or a bloom word. */
    static int spread(long hash, int count) {
        return (int) (((hash >>> Integer.SIZE) * count) >>> Integer.SIZE);
    }

    static long bloomBits(long hash) {
        return (1L << hash) | (1L << (hash >>> 6)) | (1L << (hash >>> 12)) | (1L << (hash >>> 18));
    }

    static long slot(long hash, int entry) {
        return (hash << Integer.SIZE) | entry;
    }

    /** {@code word} is the key's first, as {@link SortKeys#word} has it. */
    boolean startsAfter(BytesColumn keys, int row, long word) {
        return word == firstWord
                ? SortKeys.compare(keys, row, firstKey) < 0
                : Long.compareUnsigned(word, firstWord) < 0;
    }

    boolean mayHave(long hash) {
        long bits = bloomBits(hash);
        return (bytes.getLong(bloomStart + Long.BYTES * spread(hash, bloomWords)) & bits) == bits;
    }

    /** The first entry that {@link #find} would compare with the key, or {@link #ABSENT}. */
    int likelyEntry(long hash) {
        for (int at = spread(hash, slotCount); ; at = at + 1 == slotCount ? 0 : at + 1) {
            long slot = bytes.getLong(slotsStart + Long.BYTES * at);
            if (slot == 0) {
                return ABSENT;
            }
            if ((int) (slot >>> Integer.SIZE) == (int) hash) {
                return (int) slot;
            }
        }
    }

    /** The offset of the key's last entry, or {@link #ABSENT}. */
    int find(BytesColumn keys, int row, long hash) {
        if (!mayHave(hash)) {
            return ABSENT;
        }
        for (int at = spread(hash, slotCount); ; at = at + 1 == slotCount ? 0 : at + 1) {
            long slot = bytes.getLong(slotsStart + Long.BYTES * at);
            if (slot == 0) {
                return ABSENT;
            }
            if ((int) (slot >>> Integer.SIZE) == (int) hash && hasKey((int) slot, keys, row)) {
                return (int) slot;
            }
        }
    }

    /** The offset of the key's first entry, or {@link #ABSENT}. */
    int findFirst(BytesColumn keys, int row, long hash) {
        if (!mayHave(hash)) {
            return ABSENT;
        }
        int first = ABSENT;
        for (int at = spread(hash, slotCount); ; at = at + 1 == slotCount ? 0 : at + 1) {
            long slot = bytes.getLong(slotsStart + Long.BYTES * at);
            if (slot == 0) {
                return first;
            }
            // The slots were filled backwards, so the last match is the earliest entry.
            if ((int) (slot >>> Integer.SIZE) == (int) hash && hasKey((int) slot, keys, row)) {
                first = (int) slot;
            }
        }
    }

    /** The offset of the entry after this one, or {@link #ABSENT}. */
    int after(int entry) {
        int next = entry + ENTRY_HEADER_BYTES + keyLength(entry) + rowLength(entry);
        return next == slotsStart ? ABSENT : next;
    }

    RowKind kind(int entry) {
        return RowKind.ofCode(bytes.get(entry + 2 * Integer.BYTES));
    }

    int rowLength(int entry) {
        return bytes.getInt(entry + Integer.BYTES);
    }

    int position(int entry) {
        return bytes.getInt(entry + ENTRY_HEADER_BYTES + keyLength(entry) + rowLength(entry) - Integer.BYTES);
    }

    long time(int entry) {
        return bytes.getLong(entry + ENTRY_HEADER_BYTES + keyLength(entry));
    }

    void appendKey(int entry, BytesColumn into) {
        int length = keyLength(entry);
        into.reserve(1, length);
        int start = into.start(into.size());
        bytes.get(entry + ENTRY_HEADER_BYTES, into.bytes(), start, length);
        into.offsets()[into.size() + 1] = start + length;
        into.advance(1);
    }

    void appendRow(int entry, RowCodec codec, Batch into) {
        codec.load(bytes, entry + ENTRY_HEADER_BYTES + keyLength(entry), rowLength(entry));
        codec.takeRow(into);
        into.endRow(kind(entry));
    }

    void queueRow(int entry, RowKind kind, RowUnpacker unpacker, Batch into) {
        unpacker.add(bytes, entry + ENTRY_HEADER_BYTES + keyLength(entry), rowLength(entry), kind, into);
    }

    private int keyLength(int entry) {
        return bytes.getInt(entry);
    }

    boolean hasKey(int entry, BytesColumn keys, int row) {
        int length = keys.length(row);
        if (length != keyLength(entry)) {
            return false;
        }
        byte[] key = keys.bytes();
        int start = keys.start(row);
        int stored = entry + ENTRY_HEADER_BYTES;
        int i = 0;
        while (i + Long.BYTES <= length && bytes.getLong(stored + i) == (long) WORD.get(key, start + i)) {
            i += Long.BYTES;
        }
        while (i < length && bytes.get(stored + i) == key[start + i]) {
            i++;
        }
        return i == length;
    }
}
