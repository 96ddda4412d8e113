package io.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.stack.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A seeded stream of changes to several tables, and the model of what they must hold. Each record has a number of its
 * own, and names its table. Kafka's own partitioner spreads the keys, so they do not line up with any bucket.
 */
final class Traffic {
    private static final int KEYS = 3000;

    private record Step(long id, long number, boolean deletes) {}

    private final String topic;
    private final List<String> keyed;
    private final String append;
    private final Random random;
    /** For each table and key, all that happened to it. */
    private final Map<String, Map<Long, List<Step>>> histories = new HashMap<>();

    private long count;

    Traffic(String topic, List<String> keyed, String append, long seed) {
        this.topic = topic;
        this.keyed = keyed;
        this.append = append;
        this.random = new Random(seed);
    }

    synchronized long count() {
        return count;
    }

    synchronized List<ProducerRecord<byte[], byte[]>> next(int records) {
        List<ProducerRecord<byte[], byte[]>> batch = new ArrayList<>();
        while (batch.size() < records) {
            int choice = random.nextInt(keyed.size() + 1);
            batch.add(next(choice < keyed.size() ? keyed.get(choice) : append));
        }
        return batch;
    }

    /** An append table shows every loss and every repeat. */
    void assertEachRecordOnce(PaimonTable table) {
        Values.assertSameRows(
                append,
                history(append).values().stream()
                        .flatMap(List::stream)
                        .map(step -> row(append, step))
                        .toList(),
                table.rows());
    }

    void assertLatestRows(String name, PaimonTable table) {
        Values.assertSameRows(
                name,
                history(name).values().stream()
                        .map(steps -> steps.get(steps.size() - 1))
                        .filter(step -> !step.deletes)
                        .map(step -> row(name, step))
                        .toList(),
                table.rows());
    }

    /** The {@code input} producer gives each key's changes one for one, in their order. */
    void assertInputChangelog(String name, PaimonTable table) {
        Map<Long, List<Change>> changes = byKey(name, table.changelog());
        history(name)
                .forEach((id, steps) -> assertThat(changes.getOrDefault(id, List.of()))
                        .as("the changes of key %s in %s", id, name)
                        .map(change -> new Step(id, number(change), change.retracts()))
                        .isEqualTo(steps));
    }

    /**
     * The {@code lookup} producer folds a commit's changes to a key, and the model cannot know where commits end. So
     * each key must pass through states of its history, in their order and none twice, with exact retractions.
     */
    void assertLookupChangelog(String name, PaimonTable table) {
        List<Change> changelog = table.changelog();
        Values.assertChangelogRebuilds(table, changelog);
        byKey(name, changelog).forEach((id, changes) -> {
            Iterator<Step> history = history(name).get(id).iterator();
            for (Change change : changes) {
                assertThat(change.kind().equals("-U") || advance(name, history, change))
                        .as("%s in %s follows the model's history", change, name)
                        .isTrue();
            }
        });
    }

    private static boolean advance(String table, Iterator<Step> history, Change change) {
        while (history.hasNext()) {
            Step step = history.next();
            if (change.retracts()
                    ? step.deletes
                    : !step.deletes && row(table, step).equals(change.row())) {
                return true;
            }
        }
        return false;
    }

    private Map<Long, List<Change>> byKey(String name, List<Change> changelog) {
        Map<Long, List<Change>> changes = changelog.stream()
                .collect(Collectors.groupingBy(change -> (Long) change.row().get("id")));
        assertThat(history(name).keySet().containsAll(changes.keySet()))
                .as("the changelog of %s has only keys that were sent", name)
                .isTrue();
        return changes;
    }

    private ProducerRecord<byte[], byte[]> next(String table) {
        // Low keys are hot, so that a commit both folds changes and meets keys that were last seen long ago.
        long id = random.nextInt(1 + random.nextInt(KEYS));
        List<Step> steps = history(table).computeIfAbsent(id, unseen -> new ArrayList<>());
        boolean exists = !steps.isEmpty() && !steps.get(steps.size() - 1).deletes;
        boolean isKeyed = !table.equals(append);
        Step step = new Step(id, count++, isKeyed && exists && random.nextInt(5) == 0);
        steps.add(step);
        Map<String, Object> value = new HashMap<>(row(table, step));
        if (isKeyed) {
            value.put("__op", step.deletes ? "d" : exists ? "u" : "c");
        }
        return new ProducerRecord<>(topic, utf8(Map.of("id", id)), utf8(value));
    }

    private Map<Long, List<Step>> history(String table) {
        return histories.computeIfAbsent(table, unseen -> new HashMap<>());
    }

    private static Map<String, Object> row(String table, Step step) {
        return Map.of("target", table, "id", step.id, "number", step.number);
    }

    private static long number(Change change) {
        return (Long) change.row().get("number");
    }

    private static byte[] utf8(Map<String, Object> json) {
        return Json.print(json).getBytes(UTF_8);
    }
}
