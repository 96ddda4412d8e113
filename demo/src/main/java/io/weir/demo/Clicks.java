package io.weir.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A seeded stream of clicks as plain JSON, in which every third record repeats an earlier click. A repeat has a later
 * time and {@code resent} set, so a table shows whether it kept the first one.
 */
public final class Clicks {
    private static final List<String> PAGES = List.of("/", "/search", "/kettle", "/teapot", "/mug", "/cart");
    private static final LocalDateTime START = LocalDateTime.of(2026, 3, 1, 9, 0);
    private static final int USERS = 5_000;
    private static final long NANOS_BETWEEN_RECORDS = 7_000_000;

    private final String topic;
    private final Random random;
    private final List<Click> firsts = new ArrayList<>();
    private long count;

    private record Click(String id, long user, String page, LocalDateTime time, boolean resent) {
        String json() {
            return "{\"click_id\":\"%s\",\"user_id\":%s,\"page\":\"%s\",\"ts\":\"%s\",\"resent\":%s}"
                    .formatted(id, user, page, time.toInstant(ZoneOffset.UTC), resent);
        }

        Map<String, @Nullable Object> row() {
            return Map.of("click_id", id, "user_id", user, "page", page, "ts", time, "resent", resent);
        }
    }

    public Clicks(String topic, long seed) {
        this.topic = topic;
        this.random = new Random(seed);
    }

    /** The next records, keyed by click so that a repeat follows its original in one partition. */
    public List<ProducerRecord<byte[], byte[]>> next(int records) {
        List<ProducerRecord<byte[], byte[]>> next = new ArrayList<>(records);
        for (int i = 0; i < records; i++) {
            LocalDateTime time = START.plusNanos(++count * NANOS_BETWEEN_RECORDS);
            Click click = count % 3 == 0 ? repeat(time) : fresh(time);
            next.add(new ProducerRecord<>(
                    topic, click.id().getBytes(UTF_8), click.json().getBytes(UTF_8)));
        }
        return next;
    }

    /** The first row of each click so far, by column name. */
    public List<Map<String, @Nullable Object>> distinct() {
        return firsts.stream().map(Click::row).toList();
    }

    private Click fresh(LocalDateTime time) {
        // Multiplying by an odd number scatters the ids and keeps them distinct.
        String id = "%08x".formatted((firsts.size() + 1) * 0x9E3779B1);
        Click click = new Click(id, random.nextInt(USERS), PAGES.get(random.nextInt(PAGES.size())), time, false);
        firsts.add(click);
        return click;
    }

    private Click repeat(LocalDateTime time) {
        Click original = firsts.get(random.nextInt(firsts.size()));
        return new Click(original.id(), original.user(), original.page(), time, true);
    }
}
