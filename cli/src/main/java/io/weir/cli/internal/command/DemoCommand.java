package io.weir.cli.internal.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists the demo in the help. The launcher starts it, on a class path of its own. */
@Command(name = "demo", description = "Run PostgreSQL, Debezium and Kafka into tables, on this machine.")
final class DemoCommand implements Subcommand {
    @Option(names = "--keep", description = "Leave it running.")
    boolean keep;

    @Override
    public void run(Context context) {
        throw CommandException.failure(
                "The demo starts from the source tree. Run ./weir demo%s there.".formatted(keep ? " --keep" : ""));
    }
}
