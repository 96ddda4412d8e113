package io.weir.store.internal.lookup;

import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.key.EventTimes;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The key indexes of one table's data files, in the cache folder. They outlive the process, but any may be deleted or
 * damaged at any time: it is then built again. Thread-safe.
 */
public final class IndexFolder {
    private static final Logger LOG = LoggerFactory.getLogger(IndexFolder.class);

    /** Raise it when the layout, the sort keys or their hash change. */
    private static final String FORMAT = "index-1-";

    // The data file's size and row count follow the last segment, which shows that the index is whole and its own.
    private static final int TRAILER_BYTES = 2 * Long.BYTES;

    private static final Pattern UNSAFE_IN_NAME = Pattern.compile("[^\\w.-]");

    private final TableDir dir;
    private final Path folder;

    /** What an index holds. */
    public enum Content {
        KEYS(".keys"),
        /** Keys, and the event times of their rows. */
        TIMES(".times"),
        /** Keys, and where in the file their rows are. */
        POSITIONS(".positions"),
        /** Keys, positions and rows. */
        ROWS(".placed-rows");

        private final String suffix;

        Content(String suffix) {
            this.suffix = suffix;
        }
    }

    public IndexFolder(TableDir dir) {
        this.dir = dir;
        String table = dir.storage().location() + "/" + dir.folder();
        this.folder =
                dir.env().cacheDir().resolve(FORMAT + UUID.nameUUIDFromBytes(table.getBytes(StandardCharsets.UTF_8)));
    }

    /** Starts the index of a data file that is being written, which spares reading the file back. */
    public Builder build(Content content, TableSchema schema) {
        try {
            return new Builder(content, schema);
        } catch (IOException e) {
            throw LocalFiles.failure(folder, e);
        }
    }

    /** Deletes the indexes of a file that has left the table, or never got there. */
    public void forget(DataFile file) {
        for (Content content : Content.values()) {
            LocalFiles.deleteQuietly(path(file, content));
        }
    }

    /** Notes when the indexes of these files were last used. */
    void touch(List<DataFile> files, Content content, Instant used) {
        for (DataFile file : files) {
            try {
                Files.setLastModifiedTime(path(file, content), FileTime.from(used));
            } catch (IOException e) {
                LOG.trace("{} has no key index to keep.", file.name(), e);
            }
        }
    }

    /** Deletes what was last used before {@code limit}, but for the indexes of the given files. */
    void sweep(Instant limit, Stream<DataFile> spared) {
        Set<Path> kept = spared.flatMap(file -> Stream.of(Content.values()).map(content -> path(file, content)))
                .collect(Collectors.toSet());
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                if (!kept.contains(file)
                        && Files.getLastModifiedTime(file).toInstant().isBefore(limit)) {
                    LocalFiles.deleteQuietly(file);
                }
            }
        } catch (IOException e) {
            LOG.debug("Cannot sweep {}; the next sweep will try again.", folder, e);
        }
    }

    private Path path(DataFile file, Content content) {
        // The name comes from a manifest, so it may not choose the folder.
        return folder.resolve(UNSAFE_IN_NAME.matcher(file.name()).replaceAll("_") + content.suffix);
    }

    /** A file's index, if there is a sound one. Its rows are in the file's own schema. */
    Optional<KeyIndex> open(DataFile file, Content content) {
        Path path = path(file, content);
        try (FileChannel channel = FileChannel.open(path)) {
            long length = channel.size() - TRAILER_BYTES;
            ByteBuffer found = ByteBuffer.allocate(TRAILER_BYTES);
            if (length <= 0
                    || channel.read(found, length) != TRAILER_BYTES
                    || !found.flip().equals(trailer(file))) {
                return Optional.empty();
            }
            Files.setLastModifiedTime(path, FileTime.from(dir.env().clock().instant()));
            return KeyIndex.map(channel, length);
        } catch (IOException e) {
            LOG.debug("Building the key index {}, which cannot be opened: {}", path, e.toString());
            return Optional.empty();
        }
    }

    static String timeField(TableSchema schema) {
        return schema.options().asMap().getOrDefault(EventTimes.OPTION, "");
    }

    private static ByteBuffer trailer(DataFile file) {
        return ByteBuffer.allocate(TRAILER_BYTES)
                .putLong(file.size())
                .putLong(file.rows())
                .flip();
    }

    /** An index being written. One thread only. */
    public final class Builder implements AutoCloseable {
        private final Content content;
        private final Path temporary;
        private final FileChannel channel;
        private final KeyIndexWriter writer;
        private boolean isPublished;

        private Builder(Content content, TableSchema schema) throws IOException {
            this.content = content;
            temporary = LocalFiles.create(folder);
            channel = FileChannel.open(temporary, StandardOpenOption.READ, StandardOpenOption.WRITE);
            writer = new KeyIndexWriter(channel, content, timeField(schema));
        }

        public void write(Records records) {
            try {
                writer.write(records);
            } catch (IOException e) {
                throw LocalFiles.failure(folder, e);
            }
        }

        /** Publishes the index as that of {@code file}. */
        public void finish(DataFile file) {
            try {
                writer.finish(trailer(file).array());
                Files.move(temporary, path(file, content), StandardCopyOption.ATOMIC_MOVE);
                isPublished = true;
            } catch (NoSuchFileException e) {
                LOG.debug("The cache folder {} was emptied while an index was being written.", folder, e);
            } catch (IOException e) {
                throw LocalFiles.failure(folder, e);
            }
        }

        KeyIndex finishAndOpen(DataFile file) {
            finish(file);
            try {
                return KeyIndex.mapNew(channel, channel.size() - TRAILER_BYTES);
            } catch (IOException e) {
                throw LocalFiles.failure(folder, e);
            }
        }

        @Override
        public void close() {
            try {
                channel.close();
            } catch (IOException e) {
                LOG.debug("Cannot close {}.", temporary, e);
            }
            if (!isPublished) {
                LocalFiles.deleteQuietly(temporary);
            }
        }
    }
}
