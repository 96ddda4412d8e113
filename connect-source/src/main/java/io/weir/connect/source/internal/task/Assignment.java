package io.weir.connect.source.internal.task;

import io.weir.connect.source.internal.lane.TableLane;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Deals lanes to tasks, through the tasks' settings. */
public final class Assignment {
    private static final String KEY = "task.lanes";

    private Assignment() {}

    /** Without lanes there is one idle task, so that the connector's status shows it as running. */
    public static List<Map<String, String>> deal(Map<String, String> properties, List<TableLane> lanes, int maxTasks) {
        int tasks = Math.max(1, Math.min(maxTasks, lanes.size()));
        List<Map<String, String>> configs = new ArrayList<>();
        for (int task = 0; task < tasks; task++) {
            Map<String, String> config = new HashMap<>(properties);
            config.put(
                    KEY,
                    IntStream.iterate(task, i -> i < lanes.size(), i -> i + tasks)
                            .mapToObj(i -> lanes.get(i).toString())
                            .collect(Collectors.joining(",")));
            configs.add(config);
        }
        return configs;
    }

    static List<TableLane> of(Map<String, String> taskProperties) {
        return Stream.of(taskProperties.getOrDefault(KEY, "").split(","))
                .filter(text -> !text.isEmpty())
                .map(TableLane::parse)
                .toList();
    }
}
