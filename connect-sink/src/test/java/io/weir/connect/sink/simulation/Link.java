package io.weir.connect.sink.simulation;

import io.weir.connect.sink.simulation.Request.Fate;
import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A node's way to storage, on which anything may happen to a request before and after its effect. */
final class Link implements Storage {
    private final World world;
    private final Node node;
    private final Storage storage;

    Link(World world, Node node) {
        this.world = world;
        this.node = node;
        this.storage = world.archive;
    }

    @Override
    public String location() {
        return storage.location();
    }

    @Override
    public Optional<byte[]> read(String path) {
        return call("read", path, () -> storage.read(path));
    }

    /** As on S3, each read is a request of its own, and fails if the file has been deleted meanwhile. */
    @Override
    public Input open(String path, long size) {
        return new Input() {
            @Override
            public void read(long position, byte[] into, int offset, int length) {
                run("open", path, () -> storage.open(path, size).read(position, into, offset, length));
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Output create(String path) {
        Output output = call("create", path, () -> storage.create(path));
        return new Output() {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                output.write(bytes, offset, length);
            }

            @Override
            public void finish() {
                run("finish", path, output::finish);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public boolean putIfAbsent(String path, byte[] bytes) {
        return call("putIfAbsent", path, () -> storage.putIfAbsent(path, bytes));
    }

    @Override
    public void put(String path, byte[] bytes) {
        run("put", path, () -> storage.put(path, bytes));
    }

    @Override
    public void copy(String from, String to) {
        run("copy", to, () -> storage.copy(from, to));
    }

    @Override
    public List<Entry> list(String folder) {
        return call("list", folder, () -> storage.list(folder));
    }

    /** One by one, so that a fault can strike half way. */
    @Override
    public void delete(List<String> paths) {
        paths.forEach(path -> run("delete", path, () -> storage.delete(List.of(path))));
    }

    @Override
    public void close() {}

    private void run(String method, String path, Runnable effect) {
        call(method, path, () -> {
            effect.run();
            return "done";
        });
    }

    private <T> T call(String method, String path, Supplier<T> effect) {
        Request before = new Request(node, method, path, false);
        Fate fate = fate(before);
        if (fate instanceof Fate.LandsLate late && before.writes()) {
            world.scheduler.after(late.millis(), () -> landLate(before, effect));
        }
        if (fate instanceof Fate.Fails || fate instanceof Fate.LandsLate) {
            throw failure(before);
        }
        T result = effect.get();
        world.trace.request(before, result);
        Request after = new Request(node, method, path, true);
        fate = fate(after);
        if (fate instanceof Fate.Fails || fate instanceof Fate.LandsLate) {
            throw failure(after);
        }
        return fate instanceof Fate.IsRetried && method.equals("putIfAbsent") ? effect.get() : result;
    }

    private Fate fate(Request request) {
        Fate fate = node.isAlive() ? world.fate(request) : Fate.FAILS;
        node.awaitThaw();
        return node.isAlive() || fate instanceof Fate.LandsLate ? fate : Fate.FAILS;
    }

    private void landLate(Request request, Supplier<?> effect) {
        world.trace.note(node, "has a request land late");
        try {
            world.trace.request(request, effect.get());
        } catch (WeirException e) {
            world.trace.request(request, "failed");
        }
    }

    private WeirException failure(Request request) {
        String when = request.done() ? "after" : "before";
        world.trace.note(node, "fails %s %s %s", when, request.method(), request.path());
        return new WeirException(
                WeirException.Kind.UNAVAILABLE,
                "Injected %s %s of %s.".formatted(when, request.method(), request.path()));
    }
}
