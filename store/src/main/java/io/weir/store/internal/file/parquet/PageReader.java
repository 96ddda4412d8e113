package io.weir.store.internal.file.parquet;

import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

/** Fetches the pages of one chunk, verifies them and decompresses them. */
final class PageReader {
    private final ColumnMetaData chunk;
    private final ChunkBytes source;
    private long entriesLeft;

    /**
     * A page of either version, or a dictionary.
     *
     * @param entries the number of levels, or of values where there are no levels
     * @param encoding that of the values
     */
    record Page(
            boolean isDictionary,
            int entries,
            Encoding encoding,
            ByteSource repetitions,
            ByteSource definitions,
            ByteSource values) {}

    PageReader(ColumnMetaData chunk, ChunkBytes source) {
        this.chunk = chunk;
        this.source = source;
        this.entriesLeft = chunk.getNum_values();
    }

    boolean hasNext() {
        return entriesLeft > 0 && source.mayHaveNext();
    }

    /** The row with which the last page began, or -1 where pages are read one after the other. */
    long firstRow() {
        return source.firstRow();
    }

    /** Reads a page of the given column into {@code buffer}. */
    Page next(SchemaNode column, ByteSink buffer, Scratch scratch) throws IOException {
        Malformed.unless(hasNext(), "a column has too few values");
        InputStream in = source.nextPage();
        PageHeader header = Util.readPageHeader(in);
        ByteSource stored = fetch(in, header, scratch.compressed.clear());
        int size = header.getUncompressed_page_size();
        Malformed.unless(size >= 0 && size <= chunk.getTotal_uncompressed_size(), "a page's size is out of range");
        buffer.clearFor(size);
        if (header.getType() == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2()) {
            return secondVersion(header.getData_page_header_v2(), stored, size, buffer, scratch.codecs);
        }
        scratch.codecs.decompress(chunk.getCodec(), stored, size, buffer);
        ByteSource body = new ByteSource(buffer.bytes(), 0, size);
        if (header.getType() == PageType.DATA_PAGE && header.isSetData_page_header()) {
            return firstVersion(header.getData_page_header(), column, body);
        }
        Malformed.unless(
                header.getType() == PageType.DICTIONARY_PAGE && header.isSetDictionary_page_header(),
                "a page is of no known kind");
        int entries = header.getDictionary_page_header().getNum_values();
        Malformed.unless(entries >= 0 && entries <= size, "a dictionary's size is out of range");
        return new Page(true, entries, Encoding.PLAIN, body.slice(0), body.slice(0), body);
    }

    private ByteSource fetch(InputStream in, PageHeader header, ByteSink buffer) throws IOException {
        int size = header.getCompressed_page_size();
        Malformed.unless(size >= 0 && size <= chunk.getTotal_compressed_size(), "a page's size is out of range");
        buffer.extend(size);
        Malformed.unless(in.readNBytes(buffer.bytes(), 0, size) == size, "a column ends early");
        Malformed.unless(
                !header.isSetCrc() || header.getCrc() == Words.crc(buffer.bytes(), 0, size),
                "a page fails its checksum");
        return new ByteSource(buffer.bytes(), 0, size);
    }

    private Page firstVersion(DataPageHeader header, SchemaNode column, ByteSource body) {
        ByteSource repetitions = levels(body, column.repetition(), header.getRepetition_level_encoding());
        ByteSource definitions = levels(body, column.definition(), header.getDefinition_level_encoding());
        return new Page(false, claim(header.getNum_values()), header.getEncoding(), repetitions, definitions, body);
    }

    private ByteSource levels(ByteSource body, int max, Encoding encoding) {
        if (max > 0 && encoding != Encoding.RLE) {
            Malformed.unless(
                    encoding == Encoding.BIT_PACKED && chunk.getEncodings().contains(encoding),
                    "levels have the wrong encoding");
            throw new UnsupportedOperationException("it has levels in the encoding " + encoding);
        }
        return body.slice(max > 0 ? body.readInt() : 0);
    }

    /** Here the levels are never compressed. */
    private Page secondVersion(DataPageHeaderV2 header, ByteSource stored, int size, ByteSink buffer, Codecs codecs)
            throws IOException {
        ByteSource repetitions = stored.slice(header.getRepetition_levels_byte_length());
        ByteSource definitions = stored.slice(header.getDefinition_levels_byte_length());
        int length = size - repetitions.remaining() - definitions.remaining();
        Malformed.unless(length >= 0, "a page's size is out of range");
        codecs.decompress(
                header.isIs_compressed() ? chunk.getCodec() : CompressionCodec.UNCOMPRESSED, stored, length, buffer);
        ByteSource values = new ByteSource(buffer.bytes(), 0, length);
        return new Page(false, claim(header.getNum_values()), header.getEncoding(), repetitions, definitions, values);
    }

    private int claim(int entries) {
        Malformed.unless(entries >= 0 && entries <= entriesLeft, "a column has too many values");
        entriesLeft -= entries;
        return entries;
    }
}
