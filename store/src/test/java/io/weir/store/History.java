package io.weir.store;

import static io.weir.store.testing.Values.oneOf;

import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.testing.Design;
import io.weir.store.testing.Sandbox;
import io.weir.store.testing.Seeds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A process that writes a few tables through one session, and is restarted now and then. */
final class History implements AutoCloseable {
    private static final int STEPS = 90;

    private final Random random;
    private final Sandbox sandbox;
    private final boolean threaded;
    private final long memory;
    private final List<Subject> subjects = new ArrayList<>();
    private final List<String> steps = new ArrayList<>();
    private Warehouse warehouse;
    private WriteSession session;

    History(long seed, Path folder) {
        random = Seeds.random(seed);
        sandbox = new Sandbox(folder);
        threaded = random.nextInt(6) == 0;
        memory = oneOf(random, 16L << 10, 128L << 10, Sandbox.MEMORY);
        for (int i = oneOf(random, 1, 1, 1, 3); i > 0; i--) {
            Design design = Design.random(Design.Kind.of(seed + subjects.size()), random);
            // On its own thread, expiry could take a snapshot while the test reads it.
            if (!threaded && random.nextBoolean()) {
                design = design.with("snapshot.num-retained.min=2", "snapshot.num-retained.max=5");
            }
            subjects.add(new Subject("db.t" + subjects.size(), design, random));
        }
    }

    void run() throws IOException {
        open();
        for (int i = 0; i < STEPS; i++) {
            step(oneOf(random, subjects));
        }
        for (Subject subject : subjects) {
            run("commit", subject, subject::commit);
            run("awaitUpkeep", subject, subject::awaitUpkeep);
            run("scan", subject, subject::scan);
        }
        restart();
        subjects.forEach(subject -> run("verify", subject, subject::verify));
    }

    private void step(Subject subject) throws IOException {
        switch (random.nextInt(40)) {
            case 0 -> restart();
            case 1 -> run("evolve", subject, subject::evolve);
            case 2 -> run("awaitUpkeep", subject, subject::awaitUpkeep);
            case 3 -> rareStep(subject);
            case 4, 5 -> run("upkeep", subject, subject::upkeep);
            case 6, 7, 8 -> run("scan", subject, subject::scan);
            case 9, 10 -> run("lookup", subject, subject::lookUp);
            case 11, 12, 13 -> run("find", subject, subject::find);
            case 14, 15, 16, 17, 18, 19 ->
                run("background", subject, () -> sandbox.executor().step(random));
            case 20, 21, 22, 23, 24, 25, 26 -> run("write", subject, subject::write);
            default -> {
                run("write", subject, subject::write);
                run("commit", subject, subject::commit);
            }
        }
    }

    private void rareStep(Subject subject) {
        switch (random.nextInt(3)) {
            case 0 -> run("truncate", subject, subject::truncate);
            case 1 -> run("compactFully", subject, subject::compactFully);
            default -> run("abandon", subject, subject::abandon);
        }
    }

    private void run(String name, Subject subject, Runnable action) {
        steps.add(subjects.size() == 1 ? name : name + subjects.indexOf(subject));
        action.run();
    }

    private void open() {
        warehouse = Weir.open(sandbox.storage(), threaded ? sandbox.threadedEnv() : sandbox.env());
        session = warehouse.session(memory);
        subjects.forEach(subject -> subject.open(warehouse, session));
    }

    private void restart() throws IOException {
        close();
        int damage = random.nextInt(5);
        steps.add("restart:" + damage);
        for (Path file : Sandbox.files(sandbox.cache())) {
            byte[] bytes = Files.readAllBytes(file);
            switch (damage) {
                case 0 -> Files.delete(file);
                case 1 -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
                case 2 -> Files.write(file, withOneBitFlipped(bytes));
                default -> {}
            }
        }
        open();
    }

    private static byte[] withOneBitFlipped(byte[] bytes) {
        if (bytes.length > 0) {
            bytes[Math.floorMod(Arrays.hashCode(bytes), bytes.length)] ^= 1;
        }
        return bytes;
    }

    @Override
    public void close() {
        subjects.forEach(Subject::closeLookup);
        if (session != null) {
            session.close();
        }
        if (warehouse != null) {
            warehouse.close();
        }
    }

    @Override
    public String toString() {
        return "memory %s, threaded %s%n%s%n%s".formatted(memory, threaded, subjects, String.join(" ", steps));
    }
}
