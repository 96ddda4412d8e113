package io.weir.store.internal.write;

import static io.weir.store.internal.memory.SpareArrays.BLOCK_BYTES;

import io.weir.store.data.Batch;
import io.weir.store.data.RowKind;
import io.weir.store.internal.key.RowPacker;
import io.weir.store.internal.key.RowUnpacker;
import io.weir.store.internal.memory.SpareArrays;
import java.util.Arrays;

/**
 * Encoded rows, end to end in pages. Reading them in key order then costs a miss or two of the processor's cache for a
 * row, and not for each value. A row's address holds its page, its offset, its length up to a limit, and its kind.
 */
final class RowPages {
    private static final int FIRST_PAGE_BYTES = 256;
    private static final int KIND_BITS = 2;
    private static final int FIELD_BITS = 20;
    private static final int FIELD_MASK = (1 << FIELD_BITS) - 1;

    private byte[][] pages = new byte[4][];
    private int pageCount;
    private byte[] last = new byte[0];
    private int filled;
    private long bytes;
    private boolean expectsMany;

    /** It then uses whole pages from the start. */
    void expectMany() {
        expectsMany = true;
    }

    /** Copies the packer's current row, and returns its address. */
    long add(RowPacker row, RowKind kind) {
        int length = row.length();
        if (length + RowUnpacker.SLACK > last.length - filled) {
            addPage(length + RowUnpacker.SLACK);
        }

        System.arraycopy(row.bytes(), row.offset(), last, filled, length);
        long place = ((long) (pageCount - 1) << FIELD_BITS) | filled;
        filled += length;
        return (((place << FIELD_BITS) | Math.min(length, FIELD_MASK)) << KIND_BITS) | kind.code();
    }

    /** Hands a row to the unpacker, which appends it to {@code into}. */
    void read(long address, RowUnpacker unpacker, Batch into) {
        unpacker.add(page(address), offset(address), kind(address), into);
    }

    byte[] page(long address) {
        return pages[(int) (address >>> (KIND_BITS + 2 * FIELD_BITS))];
    }

    static int offset(long address) {
        return (int) (address >>> (KIND_BITS + FIELD_BITS)) & FIELD_MASK;
    }

    /** A row that is too long for its address has a page to itself. */
    int length(long address) {
        int length = (int) (address >>> KIND_BITS) & FIELD_MASK;
        return length < FIELD_MASK ? length : page(address).length - RowUnpacker.SLACK;
    }

    static RowKind kind(long address) {
        return RowKind.ofCode((byte) (address & ((1 << KIND_BITS) - 1)));
    }

    long bytes() {
        return bytes;
    }

    /** No row may be read afterwards. */
    void giveBack() {
        for (int page = 0; page < pageCount; page++) {
            SpareArrays.giveBack(pages[page]);
        }
        pages = new byte[0][];
        pageCount = 0;
        last = new byte[0];
    }

    /** Pages start small, as a commit may bring few rows to each of many buckets. */
    private void addPage(int needed) {
        long usual = expectsMany ? BLOCK_BYTES : Math.min(BLOCK_BYTES, Math.max(FIRST_PAGE_BYTES, bytes));
        int length = (int) Math.max(needed, usual);
        last = length == BLOCK_BYTES ? SpareArrays.bytes(length) : new byte[length];
        if (pageCount == pages.length) {
            pages = Arrays.copyOf(pages, 2 * pageCount);
        }
        pages[pageCount++] = last;
        filled = 0;
        bytes += last.length;
    }
}
