package io.weir.cli.internal.command;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The warehouse that {@code --warehouse} or the environment names. */
final class WarehouseOption {
    @Option(
            names = "--warehouse",
            paramLabel = "PATH",
            description = "The folder of tables, as a path or a file: URI. Default: WEIR_WAREHOUSE.")
    @Nullable
    String warehouse;

    Optional<Location> location(Context context) {
        String given = warehouse != null ? warehouse : context.environment().get("WEIR_WAREHOUSE");
        return Optional.ofNullable(given).filter(text -> !text.isEmpty()).map(Location::parse);
    }
}
