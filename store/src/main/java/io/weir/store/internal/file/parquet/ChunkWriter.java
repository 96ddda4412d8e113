package io.weir.store.internal.file.parquet;

import io.weir.store.data.Column;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Encodes the pages of one leaf in one row group, and holds them until the row group is written. */
final class ChunkWriter {
    /** For fewer values, a dictionary page costs more than it saves. */
    private static final int MIN_DICTIONARY_VALUES = 64;

    /** Roughly what a page's bounds and location take up on the heap. */
    private static final int PAGE_OVERHEAD = 400;

    private final Leaf leaf;
    private final ParquetConfig config;
    private final HeldPages held;
    private final ChunkStatistics statistics;
    private final List<Page> pages = new ArrayList<>();
    private final Map<Encoding, Integer> pagesByEncoding = new EnumMap<>(Encoding.class);
    private @Nullable Dictionary dictionary;
    private @Nullable Range range;
    private long rows;
    private long entries;
    private long storedBytes;
    private long expandedBytes;

    /** Whether every page so far uses the dictionary. After one that does not, none does. */
    private boolean encodesIds;

    ChunkWriter(Leaf leaf, ParquetConfig config, HeldPages held) {
        this.leaf = leaf;
        this.config = config;
        this.held = held;
        this.statistics = new ChunkStatistics(leaf);
    }

    /** The range of the values, or null if there are none. */
    @Nullable
    Range range() {
        return range;
    }

    long encodedBytes() {
        return storedBytes + (dictionary == null ? 0 : dictionary.entries().usedBytes());
    }

    long retainedBytes() {
        long overhead = (long) PAGE_OVERHEAD * pages.size();
        return storedBytes + overhead + (dictionary == null ? 0 : dictionary.retainedBytes());
    }

    /** Encodes some rows of the leaf's top-level column as one page. */
    void addPage(Column top, int from, int to, Scratch scratch) {
        ByteSink page = scratch.page.clear();
        int firstNull = top.nextNull(from);
        if (leaf.path().size() == 1 && (firstNull < 0 || firstNull >= to)) {
            if (leaf.last().optional()) {
                int start = page.extend(Integer.BYTES);
                Rle.writeRun(1, to - from, 1, page);
                endLevels(start, page);
            }
            addValues(top, from, to, to - from, scratch);
        } else {
            Shredder shredder = scratch.shredder;
            Column values = shredder.shred(leaf, top, from, to);
            writeLevels(shredder.repetitions(), shredder.entries(), leaf.node().repetition(), page);
            writeLevels(shredder.definitions(), shredder.entries(), leaf.node().definition(), page);
            addValues(values, 0, values.size(), shredder.entries(), scratch);
        }
        rows += to - from;
    }

    private static void writeLevels(int[] levels, int count, int max, ByteSink page) {
        if (max > 0) {
            int start = page.extend(Integer.BYTES);
            Rle.encode(levels, count, BitPacking.width(max), page);
            endLevels(start, page);
        }
    }

    private static void endLevels(int start, ByteSink page) {
        Words.putInt(page.bytes(), start, page.size() - start - Integer.BYTES);
    }

    /** Completes the page whose levels are in the scratch. */
    private void addValues(Column values, int from, int to, int pageEntries, Scratch scratch) {
        int count = to - from;
        int[] ids = scratch.ints(count);
        Dictionary used = findIds(values, from, to, ids);
        Encoding encoding = used == null
                ? ValueEncoder.encode(leaf, values, from, to, scratch.page, scratch)
                : writeIds(ids, count, used.entries().size(), scratch.page);
        Range pageRange = null;
        if (count > 0) {
            pageRange = used != null && leaf.holdsBytes()
                    ? rangeOf(used.distinct(ids, count))
                    : Range.of(leaf.type(), values, from, to);
            range = pageRange.union(range);
        }
        statistics.addPage(pageRange, pageEntries - count);
        pagesByEncoding.merge(encoding, 1, Integer::sum);
        entries += pageEntries;
        DataPageHeader header = new DataPageHeader(pageEntries, encoding, Encoding.RLE, Encoding.RLE);
        pages.add(seal(new PageHeader().setType(PageType.DATA_PAGE).setData_page_header(header), scratch));
    }

    private Range rangeOf(Column values) {
        return Range.of(leaf.type(), values, 0, values.size());
    }

    /** Returns the dictionary that the ids refer to, or null if the page is to go without. */
    private @Nullable Dictionary findIds(Column values, int from, int to, int[] ids) {
        if (pages.isEmpty() && to - from >= MIN_DICTIONARY_VALUES && suitsDictionary()) {
            dictionary = new Dictionary(leaf.type());
            encodesIds = true;
        }
        encodesIds = encodesIds && dictionary != null && dictionary.encode(values, from, to, ids);
        if (!encodesIds && pages.isEmpty()) {
            dictionary = null;
        }
        return encodesIds ? dictionary : null;
    }

    private boolean suitsDictionary() {
        return leaf.storedType() != Type.BOOLEAN && Wide.length(leaf.type()) == 0;
    }

    private static Encoding writeIds(int[] ids, int count, int dictionarySize, ByteSink page) {
        int width = Math.max(1, BitPacking.width(dictionarySize - 1));
        page.write(width);
        Rle.encode(ids, count, width, page);
        return Encoding.RLE_DICTIONARY;
    }

    /** Compresses the page in the scratch and completes its header. */
    private Page seal(PageHeader header, Scratch scratch) {
        ByteSink stored = scratch.page;
        if (codec() != CompressionCodec.UNCOMPRESSED) {
            stored = scratch.compressed;
            scratch.codecs.compress(codec(), scratch.page, config.zstdLevel(), stored);
        }
        header.setUncompressed_page_size(scratch.page.size())
                .setCompressed_page_size(stored.size())
                .setCrc(Words.crc(stored.bytes(), 0, stored.size()));
        int bodySize = stored.size();
        long body = held.add(stored);
        scratch.page.clear().writeStructure(out -> Util.writePageHeader(header, out));
        Page page = new Page(held.add(scratch.page), scratch.page.size(), body, bodySize, rows);
        storedBytes += page.size();
        expandedBytes += (long) page.headerSize + header.getUncompressed_page_size();
        return page;
    }

    private CompressionCodec codec() {
        return switch (config.compression()) {
            case NONE -> CompressionCodec.UNCOMPRESSED;
            case ZSTD -> CompressionCodec.ZSTD;
            case SNAPPY -> CompressionCodec.SNAPPY;
            case GZIP -> CompressionCodec.GZIP;
            case LZ4 -> CompressionCodec.LZ4;
            case LZ4_RAW -> CompressionCodec.LZ4_RAW;
            default -> throw new IllegalArgumentException("Parquet has no " + config.compression());
        };
    }

    /** Ends the chunk by adding it to the file's current row group. */
    void writeTo(FileSink file, Scratch scratch) {
        ColumnMetaData metadata = new ColumnMetaData()
                .setType(leaf.storedType())
                .setPath_in_schema(leaf.node().names())
                .setCodec(codec())
                .setNum_values(entries)
                .setStatistics(statistics.statistics());
        if (dictionary != null) {
            metadata.setDictionary_page_offset(file.position());
            metadata.addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
            dictionaryPage(dictionary.entries(), scratch).writeTo(file, held, scratch);
        }
        metadata.setData_page_offset(file.position());
        OffsetIndex offsets = new OffsetIndex();
        for (Page page : pages) {
            offsets.addToPage_locations(new PageLocation(file.position(), page.size(), page.firstRow));
            page.writeTo(file, held, scratch);
        }
        describeEncodings(metadata);
        metadata.setTotal_compressed_size(storedBytes).setTotal_uncompressed_size(expandedBytes);
        file.endChunk(metadata, statistics.index(), offsets);
    }

    private Page dictionaryPage(Column values, Scratch scratch) {
        ValueEncoder.writePlain(leaf, values, 0, values.size(), scratch.page.clear());
        DictionaryPageHeader header = new DictionaryPageHeader(values.size(), Encoding.PLAIN);
        return seal(new PageHeader().setType(PageType.DICTIONARY_PAGE).setDictionary_page_header(header), scratch);
    }

    private void describeEncodings(ColumnMetaData metadata) {
        pagesByEncoding.forEach((encoding, count) ->
                metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, encoding, count)));
        Set<Encoding> encodings = new TreeSet<>(Set.of(Encoding.RLE));
        metadata.getEncoding_stats().forEach(stats -> encodings.add(stats.getEncoding()));
        metadata.setEncodings(new ArrayList<>(encodings));
    }

    /** Where the two parts of a page lie among the held ones. */
    private record Page(long header, int headerSize, long body, int bodySize, long firstRow) {
        int size() {
            return headerSize + bodySize;
        }

        void writeTo(FileSink file, HeldPages held, Scratch scratch) {
            held.writeTo(file, header, headerSize, scratch);
            held.writeTo(file, body, bodySize, scratch);
        }
    }
}
