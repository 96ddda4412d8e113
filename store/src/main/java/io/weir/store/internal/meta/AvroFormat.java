package io.weir.store.internal.meta;

import com.github.luben.zstd.Zstd;
import io.weir.store.api.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Avro container files of one kind of record. Thread-safe.
 *
 * <p>The Avro library prints or parses a schema for each file, which would be most of the CPU time of a small commit.
 * So files with Weir's own schema are framed here, and only other writers' files go through the library.
 */
final class AvroFormat<T> {
    private static final byte[] MAGIC = {'O', 'b', 'j', 1};
    private static final int SYNC_BYTES = 16;
    private static final int BLOCK_BYTES = 64 * 1024;
    private static final int ZSTD_LEVEL = 1;

    private final String schema;
    private final byte[] header;
    private final BiConsumer<AvroOutput, T> encoder;
    private final Function<AvroInput, T> decoder;

    /** A file's content, and how many records it holds. */
    record Encoded(ByteBuffer bytes, int records) {}

    /** The encoder and decoder follow the schema in the named resource, field by field. */
    AvroFormat(String resource, BiConsumer<AvroOutput, T> encoder, Function<AvroInput, T> decoder) {
        this.schema = load(resource);
        this.encoder = encoder;
        this.decoder = decoder;
        AvroOutput out = new AvroOutput();
        out.fixed(MAGIC);
        out.array(List.of(Map.entry("avro.schema", schema), Map.entry("avro.codec", "zstandard")), entry -> {
            out.text(entry.getKey());
            out.text(entry.getValue());
        });
        this.header = out.take();
    }

    /** Encodes records from the first on, until they end or the file reaches the target size. */
    Encoded encode(List<T> records, long targetSize, byte[] sync) {
        AvroOutput file = new AvroOutput();
        file.fixed(header);
        file.fixed(sync);
        AvroOutput block = new AvroOutput();
        int done = 0;
        while (done < records.size() && (done == 0 || file.size() < targetSize)) {
            int first = done;
            while (done < records.size() && block.size() < BLOCK_BYTES) {
                encoder.accept(block, records.get(done++));
            }
            file.number(done - first);
            file.bytes(ByteBuffer.wrap(compress(block.take())));
            file.fixed(sync);
        }
        return new Encoded(ByteBuffer.wrap(file.take()), done);
    }

    List<T> decode(byte[] file, String source) {
        List<T> records = new ArrayList<>();
        try {
            if (file.length > header.length && Arrays.equals(header, 0, header.length, file, 0, header.length)) {
                decodeOwn(new AvroInput(file), records);
            } else {
                decodeBlock(ForeignAvro.recode(file, schema), records);
            }
        } catch (WeirException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new WeirException(
                    WeirException.Kind.CORRUPT,
                    "Cannot read %s: it is damaged (%s). Restore it from a backup.".formatted(source, e),
                    e);
        }
        return records;
    }

    private void decodeOwn(AvroInput in, List<T> records) {
        in.fixed(header.length);
        byte[] sync = in.fixed(SYNC_BYTES);
        while (in.hasMore()) {
            long expected = records.size() + in.number();
            decodeBlock(Zstd.decompress(in.bytes()), records);
            if (records.size() != expected || !Arrays.equals(sync, in.fixed(SYNC_BYTES))) {
                throw new IllegalArgumentException("a block does not end where it should");
            }
        }
    }

    private void decodeBlock(byte[] block, List<T> records) {
        AvroInput in = new AvroInput(block);
        while (in.hasMore()) {
            records.add(decoder.apply(in));
        }
    }

    /** With a checksum, as Avro has none of its own. */
    private static byte[] compress(byte[] block) {
        byte[] packed = new byte[(int) Zstd.compressBound(block.length)];
        return Arrays.copyOf(packed, (int) Zstd.compress(packed, block, ZSTD_LEVEL, true));
    }

    private static String load(String resource) {
        try (InputStream in = Objects.requireNonNull(AvroFormat.class.getResourceAsStream(resource), resource)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replaceAll("\\s", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
