package io.weir.streams.internal.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class LogEntryTest {
    @Test
    void anEntryThatEndsBeforeItsRowIsRefused() {
        ByteBuffer row = ByteBuffer.wrap(new byte[] {7, 8});
        byte[] whole = new LogEntry().encode(1, 2, new TopicPartition("clicks", 3), 4, row.duplicate());
        assertThat(new LogEntry().read(whole).row()).isEqualTo(row);

        for (int length = 0; length < whole.length - row.remaining(); length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> new LogEntry().read(cut)).hasMessageContaining("this Weir did not write");
        }
    }
}
