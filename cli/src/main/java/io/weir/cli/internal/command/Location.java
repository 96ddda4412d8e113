package io.weir.cli.internal.command;

import io.weir.store.Weir;
import io.weir.store.api.Env;
import io.weir.store.api.Storage;
import io.weir.store.api.Warehouse;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A folder, on this machine or on S3. Its text is absolute, and holds no secret. */
sealed interface Location {
    Pattern URI_START = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*):/");

    /** Reads a path, relative to the working directory, or a URI. */
    static Location parse(String text, Map<String, String> hadoopSettings) {
        Matcher uri = URI_START.matcher(text);
        if (uri.lookingAt() && !uri.group(1).equalsIgnoreCase("file")) {
            try (Storage checked = Weir.storage(text, hadoopSettings)) {
                return new Remote(checked.location(), hadoopSettings);
            }
        }
        Path path = CommandException.parsing("location", () -> uri.lookingAt() ? ofUri(text) : ofPath(text));
        return new Local(path.toAbsolutePath().normalize());
    }

    boolean exists();

    Warehouse open();

    /** Empty for a root or a bucket. */
    Optional<Location> parent();

    /** The name within the parent. */
    String name();

    record Local(Path path) implements Location {
        @Override
        public boolean exists() {
            return Files.isDirectory(path);
        }

        @Override
        public Warehouse open() {
            return Weir.open(path.toString());
        }

        @Override
        public Optional<Location> parent() {
            return Optional.ofNullable(path.getParent()).map(Local::new);
        }

        @Override
        public String name() {
            return String.valueOf(path.getFileName());
        }

        @Override
        public String toString() {
            return path.toString();
        }
    }

    record Remote(String uri, Map<String, String> settings) implements Location {
        @Override
        public boolean exists() {
            try (Storage storage = Weir.storage(uri, settings)) {
                return !storage.list("").isEmpty() || parent().isEmpty();
            }
        }

        @Override
        public Warehouse open() {
            return Weir.open(uri, settings, Env.system());
        }

        @Override
        public Optional<Location> parent() {
            String above = uri.substring(0, uri.lastIndexOf('/'));
            return above.endsWith(":/") ? Optional.empty() : Optional.of(new Remote(above, settings));
        }

        @Override
        public String name() {
            return uri.substring(uri.lastIndexOf('/') + 1);
        }

        @Override
        public String toString() {
            return uri;
        }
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
