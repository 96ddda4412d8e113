package io.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command behind {@code benchmarks/run}. */
@Command(
        name = "benchmarks/run",
        sortOptions = false,
        description = "Runs Weir and Paimon in turn, each in a fresh JVM, checks their results, and prints medians.")
public final class Benchmarks implements Callable<Integer> {
    private static final double MIN_SCALE = 0.0001;

    private final PrintWriter out;
    private final PrintWriter err;

    @Parameters(
            paramLabel = "WORKLOAD",
            completionCandidates = Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all but the last two, which measure sink tasks.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--json", description = "Print one JSON object for each workload.")
    private boolean json;

    @Option(names = "--runs", paramLabel = "N", description = "Runs of each side. Default: 3, and 1 for sink tasks.")
    private @Nullable Integer runs;

    @Option(names = "--scale", paramLabel = "FRACTION", description = "Shrink the input, for a smoke run.")
    private double scale = 1;

    @Option(names = "--only", paramLabel = "SIDE", description = "Run one side alone: ${COMPLETION-CANDIDATES}.")
    private @Nullable Side only;

    @Option(names = "--jvm", paramLabel = "FLAG", description = "One more flag for each measured JVM. Repeatable.")
    private List<String> jvmFlags = new ArrayList<>();

    @Option(names = "--prepare", description = "Only make the starting tables, for a later --reuse.")
    private boolean prepareOnly;

    @Option(names = "--reuse", description = "Keep the starting tables that an earlier call made.")
    private boolean reuse;

    @Option(names = "--soak", description = "Instead, write twenty million distinct clicks under a 512 MB heap.")
    private boolean soak;

    @Option(names = "--work", paramLabel = "FOLDER", description = "Where tables go. Default: ${DEFAULT-VALUE}.")
    private Path work = Path.of(System.getProperty("weir.benchmarks.work", "target/work"));

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Print this text.")
    boolean help;

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(Stream.of(Workload.values()), Stream.of(SinkWorkload.values()))
                    .map(Object::toString)
                    .iterator();
        }
    }

    private Benchmarks(PrintWriter out, PrintWriter err) {
        this.out = out;
        this.err = err;
    }

    public static void main(String[] arguments) {
        System.exit(
                execute(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    static int execute(PrintWriter out, PrintWriter err, String... arguments) {
        return new CommandLine(new Benchmarks(out, err))
                .setOut(out)
                .setErr(err)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments);
    }

    @Override
    public Integer call() throws Exception {
        checkUsage();
        try {
            if (soak) {
                out.println(Soak.run(new FreshJvm(FreshJvm.SOAK_FLAGS).with(jvmFlags), scale, folder("soak")));
            } else {
                if (!Cost.separatesJit()) {
                    err.println("This system has no /proc/self/schedstat, so CPU times include the JIT compiler.");
                }
                compare(names.isEmpty() ? List.of(Workload.values()) : chosen(Workload.values()));
                compareAlignment(chosen(SinkWorkload.values()));
            }
            return 0;
        } catch (CheckFailure e) {
            err.println(e.getMessage());
            return 1;
        }
    }

    private void checkUsage() {
        require(
                chosen(Workload.values()).size() + chosen(SinkWorkload.values()).size() == names.size(),
                "A workload is one of %s.".formatted(String.join(", ", new Names())));
        require(
                chosen(SinkWorkload.values()).isEmpty() || (only == null && !prepareOnly),
                "The workloads of sink tasks take no --only or --prepare.");
        require(runs == null || runs >= 1, "--runs must be at least 1.");
        require(scale >= MIN_SCALE && scale <= 1, "--scale must be from 0.0001 to 1.");
        require(
                !soak || (names.isEmpty() && only == null && !json && !prepareOnly),
                "--soak takes no workload, --only, --json or --prepare.");
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(new CommandLine(this).setErr(err), message);
        }
    }

    /** Those that the command names, in its order. */
    private <W> List<W> chosen(W[] known) {
        return names.stream()
                .flatMap(name -> Stream.of(known).filter(workload -> name.equalsIgnoreCase(workload.toString())))
                .toList();
    }

    private void compare(List<Workload> workloads) throws Exception {
        if (!reuse && !workloads.isEmpty()) {
            Folders.delete(folder("prepared"));
        }
        Bench bench = new Bench(this::launch, scale, folder("running"), folder("prepared"), err);
        List<Side> sides = only == null ? List.of(Side.values()) : List.of(only);
        List<String> table = new ArrayList<>(List.of(Report.header()));
        for (Workload workload : workloads) {
            if (prepareOnly) {
                bench.prepare(workload, sides);
                continue;
            }
            Report report = new Report(workload, bench.measure(workload, sides, Objects.requireNonNullElse(runs, 3)));
            if (json) {
                out.println(report.json());
            } else {
                table.add(report.line());
            }
        }
        if (table.size() > 1) {
            table.forEach(out::println);
        }
    }

    private void compareAlignment(List<SinkWorkload> workloads) throws Exception {
        FreshJvm jvm = FreshJvm.forBenchmarks().with(jvmFlags);
        SinkBench bench = new SinkBench(jvm::run, scale, folder("running"), err);
        List<String> table = new ArrayList<>(List.of(SinkBench.header()));
        for (SinkWorkload workload : workloads) {
            for (int tasks : SinkBench.TASK_COUNTS) {
                SinkBench.Result result = bench.measure(workload, tasks, Objects.requireNonNullElse(runs, 1));
                if (json) {
                    out.println(result.json());
                } else {
                    table.add(result.line());
                }
            }
        }
        if (table.size() > 1) {
            table.forEach(out::println);
        }
    }

    private Measurement launch(Trial trial) throws Exception {
        boolean measured = trial.task() != Trial.Task.PRELOAD && (only == null || only == trial.side());
        return FreshJvm.forBenchmarks().with(measured ? jvmFlags : List.of()).run(trial);
    }

    private Path folder(String name) {
        return work.toAbsolutePath().resolve("weir-" + name);
    }
}
