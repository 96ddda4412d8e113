package io.weir.store.api;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The files of a warehouse. Paths are relative to it, separated by slashes; folders appear as needed. Thread-safe.
 *
 * <p>A failure is a {@link WeirException} of kind UNAVAILABLE, and may come after the request has taken effect.
 */
public interface Storage extends AutoCloseable {
    /** Where the warehouse is, for messages. Holds no secret. */
    String location();

    /** The whole of a small file, or empty if there is none. */
    Optional<byte[]> read(String path);

    /** Opens a file of known size. If it is missing or shorter, this or a read fails as CORRUPT. */
    Input open(String path, long size);

    /** Starts a file under a name that was never used. */
    Output create(String path);

    /**
     * Creates a file atomically, unless it exists. Durable on return, and only after every file that was finished or
     * copied earlier is durable, so that it may refer to them.
     *
     * @return false if the file exists
     */
    boolean putIfAbsent(String path, byte[] bytes);

    /** Creates or replaces a file atomically. A power loss may undo it. */
    void put(String path, byte[] bytes);

    /** Gives a file's bytes a second name that was never used. Either name can be deleted alone. */
    void copy(String from, String to);

    /** What is directly in a folder, in any order; empty if there is no such folder. */
    List<Entry> list(String folder);

    /** Deletes files in any order, so a failure may leave any of them. A missing one is no error. */
    void delete(List<String> paths);

    @Override
    void close();

    /** A file or a folder. A folder's time means nothing. */
    record Entry(String name, boolean isFolder, Instant modified) {}

    /** An open file. One thread only. */
    interface Input extends AutoCloseable {
        /** Reads exactly {@code length} bytes. */
        void read(long position, byte[] into, int offset, int length);

        /** How many bytes of the file a reader should hold, so as to make fewer reads. More where reads are dear. */
        default int readAhead() {
            return 512 << 10;
        }

        @Override
        void close();
    }

    /** A file being written. Writes are not buffered. One thread only. */
    interface Output extends AutoCloseable {
        void write(byte[] bytes, int offset, int length);

        /** Completes the file. */
        void finish();

        /** Discards the file unless it was finished. */
        @Override
        void close();
    }
}
