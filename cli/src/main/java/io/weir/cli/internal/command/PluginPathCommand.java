package io.weir.cli.internal.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;

@Command(name = "plugin-path", description = "Print the folder for Kafka Connect's plugin.path.")
final class PluginPathCommand implements Subcommand {
    @Override
    public void run(Context context) throws IOException {
        Path plugins = Path.of(System.getProperty("weir.home", ""), "dist", "target", "plugins")
                .toAbsolutePath();
        if (!Files.isDirectory(plugins)) {
            throw CommandException.failure(
                    "There is no folder %s. Run ./weir plugin-path, which builds it.".formatted(plugins));
        }
        context.println(plugins.toString());
    }
}
