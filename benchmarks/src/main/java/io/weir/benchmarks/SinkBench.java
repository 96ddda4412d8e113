package io.weir.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Measures a number of sink tasks on an aligned topic and on an unaligned one, in turn. */
record SinkBench(SinkTrial.Runner runner, double scale, Path folder, PrintWriter log) {
    static final List<Integer> TASK_COUNTS = List.of(1, 2, 4, 8);

    private static final String LINE = "%-15s %16s %18s %10s %11s";

    /** The runs at one number of tasks. A ratio is the unaligned median over the aligned. */
    record Result(String name, List<Measurement> aligned, List<Measurement> unaligned) {
        String line() {
            return LINE.formatted(
                    name,
                    cpu(aligned),
                    cpu(unaligned),
                    ratio(Measurement::cpuPerMillion),
                    ratio(Measurement::wallPerMillion));
        }

        ObjectNode json() {
            return JsonNodeFactory.instance
                    .objectNode()
                    .put("workload", name)
                    .put("peer", "unaligned")
                    .put("weir_cpu_s_per_m", cpu(aligned))
                    .put("peer_cpu_s_per_m", cpu(unaligned))
                    .put("cpu_ratio", ratio(Measurement::cpuPerMillion))
                    .put("wall_ratio", ratio(Measurement::wallPerMillion));
        }

        private static BigDecimal cpu(List<Measurement> runs) {
            return Report.rounded(Report.median(runs, Measurement::cpuPerMillion));
        }

        private BigDecimal ratio(ToDoubleFunction<Measurement> figure) {
            return Report.rounded(Report.median(unaligned, figure) / Report.median(aligned, figure));
        }
    }

    static String header() {
        return LINE.formatted("workload", "aligned CPU s/M", "unaligned CPU s/M", "CPU ratio", "wall ratio");
    }

    Result measure(SinkWorkload workload, int tasks, int runs) throws Exception {
        List<Measurement> aligned = new ArrayList<>();
        List<Measurement> unaligned = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            aligned.add(measure(new SinkTrial(workload, tasks, true, scale, folder)));
            unaligned.add(measure(new SinkTrial(workload, tasks, false, scale, folder)));
        }
        return new Result(workload + "-" + tasks, aligned, unaligned);
    }

    private Measurement measure(SinkTrial trial) throws Exception {
        Folders.delete(folder);
        Measurement result = runner.run(trial);
        log.printf(
                Locale.ROOT,
                "%-24s %6.2f CPU s/M, %6.2f wall s/M, %5.1f s of JIT left out; %s%n",
                trial,
                result.cpuPerMillion(),
                result.wallPerMillion(),
                result.cost().jitSeconds(),
                result.digest());
        Folders.delete(folder);
        return result;
    }
}
