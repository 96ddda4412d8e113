package io.weir.cli.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LinesTest {
    private static final int LIMIT = 100_000;

    @Test
    void agreesWithTheLibraryHoweverTheInputArrives() throws IOException {
        List<String> pieces = List.of("\n", "\r", "\r\n", " ", "\t", "é", "row");
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            StringBuilder text = new StringBuilder();
            for (int left = random.nextInt(30); left > 0; left--) {
                text.append(pieces.get(random.nextInt(pieces.size())));
            }

            assertThat(read(text.toString(), 1 + random.nextInt(8)))
                    .as("seed %s", seed)
                    .isEqualTo(numberedLines(text.toString()));
        }
    }

    @Test
    void takesALineAtTheLimitAndRefusesALongerOne() throws IOException {
        String longest = "x".repeat(LIMIT);

        assertThat(read("a\r\n" + longest + "\r\n" + longest, 4096))
                .containsExactly("in, line 1: a", "in, line 2: " + longest, "in, line 3: " + longest);
        assertThatThrownBy(() -> read("a\n" + longest + "x\n", 4096))
                .hasMessageStartingWith("in, line 2: The line is longer than 100000 bytes.");
    }

    private static List<String> numberedLines(String text) {
        List<String> all = text.lines().toList();
        List<String> numbered = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            if (!all.get(i).isBlank()) {
                numbered.add("in, line %s: %s".formatted(i + 1, all.get(i).stripLeading()));
            }
        }
        return numbered;
    }

    private static List<String> read(String text, int bytesPerRead) throws IOException {
        InputStream in = new ByteArrayInputStream(text.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, bytesPerRead));
            }
        };
        Lines lines = new Lines("in", in, LIMIT);
        List<String> read = new ArrayList<>();
        while (lines.next()) {
            read.add(lines.error(new String(lines.bytes(), lines.start(), lines.length(), UTF_8))
                    .getMessage());
        }
        return read;
    }
}
