package io.weir.cli.internal.command;

import io.weir.store.Weir;
import io.weir.store.api.Warehouse;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A folder on this machine, as an absolute path. */
record Location(Path path) {
    private static final Pattern URI_START = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*):/");

    /** Reads a path, relative to the working directory, or a {@code file:} URI. */
    static Location parse(String text) {
        Matcher uri = URI_START.matcher(text);
        if (uri.lookingAt() && !uri.group(1).equalsIgnoreCase("file")) {
            // The rest of the URI may hold a password.
            throw CommandException.failure(
                    "The scheme '%s' is not supported yet. Use a path or a file: URI.".formatted(uri.group(1)));
        }
        Path path = CommandException.parsing("location", () -> uri.lookingAt() ? ofUri(text) : ofPath(text));
        return new Location(path.toAbsolutePath().normalize());
    }

    boolean exists() {
        return Files.isDirectory(path);
    }

    Warehouse open() {
        return Weir.open(path.toString());
    }

    @Override
    public String toString() {
        return path.toString();
    }

    /** A shell leaves the tilde of {@code --warehouse=~/lake} alone, and nobody means a folder of that name. */
    private static Path ofPath(String text) {
        return Path.of(text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text);
    }

    private static Path ofUri(String text) {
        URI uri = URI.create(text.replace(" ", "%20"));
        boolean local = uri.getAuthority() == null || uri.getAuthority().equalsIgnoreCase("localhost");
        if (!local || uri.getQuery() != null || uri.getFragment() != null) {
            throw new IllegalArgumentException("A file: URI holds only an absolute path, as in file:///data/lake.");
        }
        return Path.of(uri.getPath());
    }
}
