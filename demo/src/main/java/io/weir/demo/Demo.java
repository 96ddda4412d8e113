package io.weir.demo;

import io.weir.demo.stack.Database;
import io.weir.demo.stack.Project;
import io.weir.demo.stack.Stack;
import io.weir.demo.stack.StackException;
import io.weir.store.Weir;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import java.util.List;

/** The command {@code ./weir demo}. */
public final class Demo {
    private static final int FAILED = 1;
    private static final int WRONG_USAGE = 2;
    private static final String USAGE = """
            Usage: weir demo [--keep]
            Runs Kafka, Kafka Connect and PostgreSQL on this machine, streams a shop's changes and
            its clicks into tables, and checks them.
              --keep   Leave everything running until Ctrl-C.
            """;

    private Demo() {}

    public static void main(String[] args) {
        List<String> arguments = List.of(args);
        if (arguments.contains("--help") || arguments.contains("-h")) {
            System.out.print(USAGE);
            return;
        }
        for (String argument : arguments) {
            if (!argument.equals("--keep")) {
                System.err.print("Unknown option: '" + argument + "'\n" + USAGE);
                System.exit(WRONG_USAGE);
            }
        }
        System.exit(runUntilStopped(arguments.contains("--keep")) ? 0 : FAILED);
    }

    private static boolean runUntilStopped(boolean keep) {
        try (CtrlC ctrlC = new CtrlC()) {
            try {
                return run(keep);
            } catch (RuntimeException e) {
                if (!ctrlC.wasPressed()) {
                    report(e);
                }
                return false;
            }
        }
    }

    private static boolean run(boolean keep) {
        Screen screen = new Screen();
        Project project = Project.locate();
        screen.heading("Weir: a database and a click stream, through Kafka Connect, into lake tables");
        try (Stack stack = screen.step(
                        "Starting Kafka, Connect, PostgreSQL and a stub registry", () -> new Stack(project));
                Database database = stack.postgres().connect();
                Warehouse warehouse = Weir.open(stack.warehouse().toString())) {
            Tour tour = new Tour(screen, project, stack, new Shop(database));
            tour.feedTables();
            tour.showTables(warehouse);
            if (!tour.check(warehouse)) {
                return false;
            }
            if (keep) {
                tour.keepRunning();
            } else {
                screen.heading("Next");
                screen.line("'./weir demo --keep' leaves it all running for you to explore.");
                screen.line("connect-configs/ holds these connectors, ready for your own cluster.");
            }
            return true;
        }
    }

    private static void report(RuntimeException failure) {
        System.err.println();
        if (failure instanceof StackException || failure instanceof WeirException) {
            System.err.println("The demo failed. " + failure.getMessage());
        } else {
            failure.printStackTrace();
        }
    }
}
