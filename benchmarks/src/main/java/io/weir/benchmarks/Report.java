package io.weir.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The medians of one workload. A figure is null if a side that it needs did not run. */
record Report(Workload workload, Map<Side, List<Measurement>> results) {
    private static final String LINE = "%-12s %13s %15s %10s %11s";

    static String header() {
        return LINE.formatted("workload", "Weir CPU s/M", "Paimon CPU s/M", "CPU ratio", "wall ratio");
    }

    String line() {
        return LINE.formatted(
                workload,
                text(cpu(Side.WEIR)),
                text(cpu(Side.PAIMON)),
                text(ratio(Measurement::cpuPerMillion)),
                text(ratio(Measurement::wallPerMillion)));
    }

    ObjectNode json() {
        return JsonNodeFactory.instance
                .objectNode()
                .put("workload", workload.toString())
                .put("peer", Side.PAIMON.toString())
                .put("weir_cpu_s_per_m", cpu(Side.WEIR))
                .put("peer_cpu_s_per_m", cpu(Side.PAIMON))
                .put("cpu_ratio", ratio(Measurement::cpuPerMillion))
                .put("wall_ratio", ratio(Measurement::wallPerMillion));
    }

    private @Nullable BigDecimal cpu(Side side) {
        List<Measurement> runs = results.get(side);
        return runs == null ? null : rounded(median(runs, Measurement::cpuPerMillion));
    }

    private @Nullable BigDecimal ratio(ToDoubleFunction<Measurement> figure) {
        List<Measurement> weir = results.get(Side.WEIR);
        List<Measurement> peer = results.get(Side.PAIMON);
        return weir == null || peer == null ? null : rounded(median(peer, figure) / median(weir, figure));
    }

    static double median(List<Measurement> runs, ToDoubleFunction<Measurement> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    static BigDecimal rounded(double value) {
        return BigDecimal.valueOf(value).setScale(3, RoundingMode.HALF_EVEN);
    }

    private static String text(@Nullable BigDecimal figure) {
        return figure == null ? "-" : figure.toPlainString();
    }
}
