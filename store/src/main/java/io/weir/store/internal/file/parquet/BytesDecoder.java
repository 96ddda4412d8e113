package io.weir.store.internal.file.parquet;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.internal.file.format.Survivors;
import io.weir.store.internal.memory.SpareArrays;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;

/**
 * Decodes byte strings. They are expanded only as they are read, since a small page of ids or of shared prefixes can
 * stand for a great many bytes.
 */
final class BytesDecoder implements ValueDecoder {
    private final int fixedLength;
    private final ByteSink page = new ByteSink();
    private final Run run = new Run();
    private final Ids ids = new Ids();
    private ByteStrings current = run;

    /** @param fixedLength the length of every value, or 0 if each is stored with its own */
    BytesDecoder(int fixedLength) {
        this.fixedLength = fixedLength;
    }

    @Override
    public ByteSink pageBuffer(Scratch scratch) {
        return page;
    }

    @Override
    public void loadDictionary(ByteSource in, int count) {
        run.loadPlain(in, count, fixedLength);
        BytesColumn entries = (BytesColumn) Column.of(DataType.BYTES);
        entries.reserve(count, Math.toIntExact(run.byteLength(count) + Words.SLACK));
        run.read(entries, count);
        ids.setDictionary(entries);
    }

    @Override
    public void dropDictionary() {
        ids.setDictionary((BytesColumn) Column.of(DataType.BYTES));
    }

    @Override
    public void loadPage(Encoding encoding, ByteSource in, int count, Scratch scratch) {
        current = switch (encoding) {
            case PLAIN -> run.loadPlain(in, count, fixedLength);
            case BYTE_STREAM_SPLIT ->
                run.loadPlain(ValueDecoder.joinStreams(in, count, fixedLength), count, fixedLength);
            case DELTA_LENGTH_BYTE_ARRAY -> run.loadLengths(in, count, scratch);
            case DELTA_BYTE_ARRAY -> loadPrefixed(in, count, scratch);
            case PLAIN_DICTIONARY, RLE_DICTIONARY -> ids.load(in, count);
            default -> throw ValueDecoder.misplaced(encoding);
        };
    }

    private ByteStrings loadPrefixed(ByteSource in, int count, Scratch scratch) {
        long[] prefixLengths = scratch.longs(count);
        Delta.decode(in, prefixLengths, count);
        long any = 0;
        for (int i = 0; i < count; i++) {
            any |= prefixLengths[i];
        }
        return any == 0
                ? run.loadLengths(in, count, scratch)
                : new Prefixed(Arrays.copyOf(prefixLengths, count), run.loadLengths(in, count, scratch));
    }

    @Override
    public long byteLength(int count) {
        return current.byteLength(count);
    }

    @Override
    public void read(Column into, int count) {
        current.read((BytesColumn) into, count);
    }

    @Override
    public void readSurvivors(Column into, Survivors kept) {
        if (current instanceof Ids) {
            ids.dropAllBut(kept);
            ids.read((BytesColumn) into, kept.size());
        } else if (current instanceof Run && run.gap > 0) {
            run.readEach((BytesColumn) into, kept);
        } else {
            ValueDecoder.super.readSurvivors(into, kept);
        }
    }

    @Override
    public void skip(int count) {
        current.skip(count);
    }

    @Override
    public void giveBack() {
        page.giveBack();
        run.offsets = SpareArrays.giveBack(run.offsets);
        ids.ids = SpareArrays.giveBack(ids.ids);
    }

    /** The rest of a page, in one of the forms that it can take. */
    private sealed interface ByteStrings {
        long byteLength(int count);

        void read(BytesColumn into, int count);

        void skip(int count);
    }

    /** Values that lie end to end, as in a column, or each behind its length. */
    private static final class Run implements ByteStrings {
        private static final int STRIDE = 64;

        private byte[] bytes = new byte[0];
        private int[] offsets = new int[0];
        private int position;

        /** The bytes in front of each value. The offsets leave them out. */
        private int gap;

        Run loadPlain(ByteSource in, int count, int fixedLength) {
            reset(in, count);
            gap = fixedLength > 0 ? 0 : Integer.BYTES;
            int limit = offsets[0] + in.remaining();
            int at = offsets[0];
            for (int i = 1; i <= count; i++) {
                int length = fixedLength > 0 ? fixedLength : Words.getInt(bytes, at);
                Malformed.unless(length >= 0 && length <= limit - gap - at, "a page ends early");
                at += gap + length;
                offsets[i] = at - gap * i;
            }
            Malformed.unless(at == limit, "a page has the wrong size");
            return this;
        }

        Run loadLengths(ByteSource in, int count, Scratch scratch) {
            long[] lengths = scratch.longs(count);
            Delta.decode(in, lengths, count);
            reset(in, count);
            long end = offsets[0];
            for (int i = 0; i < count; i++) {
                end += Integer.toUnsignedLong((int) lengths[i]);
                offsets[i + 1] = (int) end;
            }
            Malformed.unless(end - offsets[0] == in.remaining(), "a page has the wrong size");
            return this;
        }

        private void reset(ByteSource in, int count) {
            bytes = in.bytes();
            offsets = SpareArrays.atLeast(offsets, count + 1);
            offsets[0] = in.take(0);
            gap = 0;
            position = 0;
        }

        @Override
        public long byteLength(int count) {
            return (long) offsets[position + count] - offsets[position];
        }

        @Override
        public void read(BytesColumn into, int count) {
            int length = (int) byteLength(count);
            into.reserve(count, Math.addExact(length, gap == 0 ? 0 : STRIDE));
            int[] ends = into.offsets();
            int row = into.size();
            int shift = ends[row] - offsets[position];
            if (gap == 0) {
                System.arraycopy(bytes, offsets[position], into.bytes(), ends[row], length);
            } else {
                copyEach(count, into.bytes(), shift);
            }

            for (int i = 1; i <= count; i++) {
                ends[row + i] = offsets[position + i] + shift;
            }
            into.advance(count);
            position += count;
        }

        @Override
        public void skip(int count) {
            position += count;
        }

        /** For values that do not lie end to end, and so gain nothing from being neighbours. */
        void readEach(BytesColumn into, Survivors kept) {
            into.reserve(kept.size(), Math.addExact((int) byteLength(kept.stretch()), STRIDE));
            byte[] target = into.bytes();
            int[] ends = into.offsets();
            int row = into.size();
            int end = ends[row];
            for (int i = 0; i < kept.size(); i++) {
                end += copy(position + kept.row(i), target, end);
                ends[row + i + 1] = end;
            }
            into.advance(kept.size());
            position += kept.stretch();
        }

        private void copyEach(int count, byte[] into, int shift) {
            for (int i = position; i < position + count; i++) {
                copy(i, into, offsets[i] + shift);
            }
        }

        /** Returns the value's length. Most are short, and a copy of fixed length has no branch to mispredict. */
        private int copy(int value, byte[] into, int to) {
            int from = offsets[value] + gap * (value + 1);
            int length = offsets[value + 1] - offsets[value];
            if (length <= STRIDE && from <= bytes.length - STRIDE) {
                System.arraycopy(bytes, from, into, to, STRIDE);
            } else {
                System.arraycopy(bytes, from, into, to, length);
            }
            return length;
        }
    }

    /** Values that are ids in a dictionary. */
    private static final class Ids implements ByteStrings {
        /** Values up to this length are copied as two words, whatever their length. */
        private static final int SHORT = Words.SLACK;

        private BytesColumn dictionary = (BytesColumn) Column.of(DataType.BYTES);
        private int longest;
        private int[] ids = new int[0];
        private int position;

        void setDictionary(BytesColumn entries) {
            dictionary = entries;
            longest = 0;
            for (int id = 0; id < entries.size(); id++) {
                longest = Math.max(longest, entries.length(id));
            }
        }

        Ids load(ByteSource in, int count) {
            ids = SpareArrays.atLeast(ids, count);
            position = 0;
            ValueDecoder.decodeIds(in, ids, count);
            int outside = 0;
            int last = dictionary.size() - 1;
            for (int i = 0; i < count; i++) {
                outside |= ids[i] | (last - ids[i]);
            }
            Malformed.unless(outside >= 0, "a value is not in its dictionary");
            return this;
        }

        /** Closes the survivors up at the end of their stretch, and moves to the first. */
        void dropAllBut(Survivors kept) {
            int first = position + kept.stretch() - kept.size();
            for (int i = kept.size() - 1; i >= 0; i--) {
                ids[first + i] = ids[position + kept.row(i)];
            }
            position = first;
        }

        @Override
        public long byteLength(int count) {
            if (longest <= SHORT) {
                return (long) longest * count;
            }
            long length = 0;
            for (int i = position; i < position + count; i++) {
                length += dictionary.length(ids[i]);
            }
            return length;
        }

        @Override
        public void read(BytesColumn into, int count) {
            into.reserve(count, Math.toIntExact(byteLength(count) + SHORT));
            byte[] source = dictionary.bytes();
            int[] starts = dictionary.offsets();
            byte[] bytes = into.bytes();
            int[] ends = into.offsets();
            int row = into.size();
            int end = ends[row];
            for (int i = 0; i < count; i++) {
                int id = ids[position + i];
                int start = starts[id];
                int length = starts[id + 1] - start;
                if (length <= SHORT) {
                    Words.putLong(bytes, end, Words.getLong(source, start));
                    Words.putLong(bytes, end + Long.BYTES, Words.getLong(source, start + Long.BYTES));
                } else {
                    System.arraycopy(source, start, bytes, end, length);
                }
                end += length;
                ends[row + i + 1] = end;
            }
            into.advance(count);
            position += count;
        }

        @Override
        public void skip(int count) {
            position += count;
        }
    }

    /** Values that each begin with part of the one before. */
    private static final class Prefixed implements ByteStrings {
        private final long[] prefixLengths;
        private final Run suffixes;
        private final ByteSink value = new ByteSink();

        Prefixed(long[] prefixLengths, Run suffixes) {
            this.prefixLengths = prefixLengths;
            this.suffixes = suffixes;
        }

        @Override
        public long byteLength(int count) {
            long length = suffixes.byteLength(count);
            for (int i = suffixes.position; i < suffixes.position + count; i++) {
                length += (int) prefixLengths[i];
            }
            return length;
        }

        @Override
        public void read(BytesColumn into, int count) {
            for (int i = 0; i < count; i++) {
                advance();
                into.append(value.bytes(), 0, value.size());
            }
        }

        @Override
        public void skip(int count) {
            for (int i = 0; i < count; i++) {
                advance();
            }
        }

        private void advance() {
            int i = suffixes.position++;
            int shared = (int) prefixLengths[i];
            Malformed.unless(shared >= 0 && shared <= value.size(), "a prefix is out of range");
            value.truncate(shared);
            value.write(suffixes.bytes, suffixes.offsets[i], suffixes.offsets[i + 1] - suffixes.offsets[i]);
        }
    }
}
