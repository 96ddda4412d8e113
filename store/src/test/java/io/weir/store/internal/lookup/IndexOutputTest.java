package io.weir.store.internal.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Random;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexOutputTest {
    private static final byte[] PATCH = {1, 2, 3, 4, 5, 6, 7, 8};

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 8, 9, 13, 21, 22, 25, 30, 100})
    void anythingMayCrossTheEndOfABlock(int beforeTheEnd) throws IOException {
        byte[] filler = new byte[IndexOutput.BLOCK_BYTES - beforeTheEnd];
        new Random(0).nextBytes(filler);
        ByteBuffer expected = ByteBuffer.allocate(filler.length + 37).order(Segment.ORDER);
        expected.put(filler).put(PATCH).putInt(-2).put((byte) 7).putLong(Long.MIN_VALUE + 3);
        expected.putLong(-4).putLong(5);
        CRC32C afterPatch = new CRC32C();
        afterPatch.update(expected.array(), filler.length + PATCH.length, 29);

        try (FileChannel channel = LocalFiles.openNameless(folder)) {
            IndexOutput out = new IndexOutput(channel);
            out.put(filler, 0, filler.length);
            out.put(new byte[PATCH.length], 0, PATCH.length);
            out.resetChecksum();
            out.putInt(-2);
            out.putByte((byte) 7);
            out.putLong(Long.MIN_VALUE + 3);
            out.put(new long[] {-4, 5, 6}, 2);
            assertThat(out.checksum().getValue()).isEqualTo(afterPatch.getValue());
            out.patch(filler.length, PATCH);
            out.finish();

            assertThat(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size())
                            .mismatch(expected.flip()))
                    .isEqualTo(-1);
        }
    }
}
