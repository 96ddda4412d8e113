package io.weir.store.testing;

import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Fails chosen operations of another storage, before or after their effect. Every call counts as one operation, those on
 * open files too, and so does each file of a delete. Thread-safe.
 */
public final class FaultyStorage implements Storage {
    /** Whether a failing operation takes effect. */
    public enum When {
        BEFORE,
        AFTER
    }

    /** An operation: its number from 0, the method's name, and the file or folder. */
    public record Call(long number, String method, String path) {}

    private record Trap(Predicate<Call> trigger, When when, Runnable action) {}

    private final Storage delegate;
    private long operations;
    private long failures;
    private boolean down;
    private Trap trap;

    public FaultyStorage(Storage delegate) {
        this.delegate = delegate;
    }

    /** Fails the operation that is {@code n} after the next, once. */
    public synchronized void failAt(long n, When when) {
        long number = operations + n;
        failOnce(call -> call.number() == number, when);
    }

    /** Like {@link #failAt}, but all later operations fail too, without effect, as if the process had died. */
    public synchronized void crashAt(long n, When when) {
        long number = operations + n;
        runOnce(call -> call.number() == number, when, () -> {
            setDown();
            throw failure();
        });
    }

    public void failOnce(Predicate<Call> trigger, When when) {
        runOnce(trigger, when, () -> {
            throw failure();
        });
    }

    /** Lets something else happen in the middle of the caller's work. Replaces any fault that has not yet struck. */
    public synchronized void runOnce(Predicate<Call> trigger, When when, Runnable action) {
        trap = new Trap(trigger, when, action);
    }

    /** Ends a crash, and withdraws any fault that has not yet struck. */
    public synchronized void heal() {
        down = false;
        trap = null;
    }

    public synchronized long operations() {
        return operations;
    }

    public synchronized long failures() {
        return failures;
    }

    @Override
    public String location() {
        return delegate.location();
    }

    @Override
    public Optional<byte[]> read(String path) {
        return call("read", path, () -> delegate.read(path));
    }

    @Override
    public Input open(String path, long size) {
        // Opening changes nothing, so it fails without a file being left open.
        run("open", path, () -> {});
        Input input = delegate.open(path, size);
        return new Input() {
            @Override
            public void read(long position, byte[] into, int offset, int length) {
                run("readRange", path, () -> input.read(position, into, offset, length));
            }

            @Override
            public void close() {
                input.close();
            }
        };
    }

    @Override
    public Output create(String path) {
        run("create", path, () -> {});
        Output output = delegate.create(path);
        return new Output() {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                run("write", path, () -> output.write(bytes, offset, length));
            }

            @Override
            public void finish() {
                run("finish", path, output::finish);
            }

            @Override
            public void close() {
                output.close();
            }
        };
    }

    @Override
    public boolean putIfAbsent(String path, byte[] bytes) {
        return call("putIfAbsent", path, () -> delegate.putIfAbsent(path, bytes));
    }

    @Override
    public void put(String path, byte[] bytes) {
        run("put", path, () -> delegate.put(path, bytes));
    }

    @Override
    public void copy(String from, String to) {
        run("copy", to, () -> delegate.copy(from, to));
    }

    @Override
    public List<Entry> list(String folder) {
        return call("list", folder, () -> delegate.list(folder));
    }

    @Override
    public void delete(List<String> paths) {
        paths.forEach(path -> run("delete", path, () -> delegate.delete(List.of(path))));
    }

    @Override
    public void close() {
        delegate.close();
    }

    private void run(String method, String path, Runnable effect) {
        call(method, path, () -> {
            effect.run();
            return true;
        });
    }

    private <T> T call(String method, String path, Supplier<T> effect) {
        Optional<Trap> sprung = enter(method, path);
        sprung.filter(found -> found.when() == When.BEFORE).map(Trap::action).ifPresent(Runnable::run);
        T result = effect.get();
        sprung.filter(found -> found.when() == When.AFTER).map(Trap::action).ifPresent(Runnable::run);
        return result;
    }

    private synchronized Optional<Trap> enter(String method, String path) {
        Call call = new Call(operations++, method, path);
        if (down) {
            throw failure();
        }
        Optional<Trap> sprung =
                Optional.ofNullable(trap).filter(set -> set.trigger().test(call));
        if (sprung.isPresent()) {
            trap = null;
        }
        return sprung;
    }

    private synchronized void setDown() {
        down = true;
    }

    private synchronized WeirException failure() {
        failures++;
        return new WeirException(WeirException.Kind.UNAVAILABLE, "Injected failure of the storage.");
    }
}
