package io.weir.it.streams;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.stack.Application;
import io.weir.demo.stack.Await;
import io.weir.it.streams.FaultyApplication.Fault;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a scenario's application in real processes, each with an empty state folder, and breaks them. */
final class Crashes implements AutoCloseable {
    private final Scenario scenario;
    private final Path folder;
    private final String classPath;
    private final Map<String, String> environment;
    private final Map<Application, Path> started = new LinkedHashMap<>();

    Crashes(Scenario scenario, Path folder, String classPath, Map<String, String> environment) {
        this.scenario = scenario;
        this.folder = folder;
        this.classPath = classPath;
        this.environment = environment;
    }

    /** Feeds clicks, and kills the application when it reaches the point. Returns what it printed. */
    List<String> killAt(Fault fault) throws Exception {
        scenario.feed();
        Application application = start(fault, "a");
        application.awaitLine(FaultyApplication.HALTED);
        kill(application);
        return application.log();
    }

    /** Streams commits the store of a task whose transaction has failed, and the archiver makes its last round. */
    void fenceAndClose() throws Exception {
        scenario.feed();
        Application application = start(Fault.BEFORE_CLOSE, "a");
        application.awaitLine(FaultyApplication.HALTED);
        fence(application);
        Files.createFile(file(application, FaultyApplication.GO));
        Await.until("the application has closed", () -> !application.isAlive());
        scenario.audit();
    }

    /** Output goes on while the table is down. Afterwards, the first snapshot lands but its reply is lost. */
    void outage(Application application) throws Exception {
        Path outage = Files.createFile(file(application, FaultyApplication.OUTAGE));
        application.awaitLine("The storage is down");
        scenario.feed();
        application.await("dedup has gone on without the table", scenario::isAllOut);
        assertThat(scenario.isAllArchived()).isFalse();
        Files.delete(outage);
        application.awaitLine("The reply was lost");
        catchUp(application);
    }

    /**
     * Freezes a second instance just before its snapshot, and before the end of a transaction if it has those, until the
     * first has taken over. Returns the survivor.
     */
    Application zombie(Application successor) throws Exception {
        Application zombie = start(Fault.BEFORE_SNAPSHOT, "b");
        zombie.await(
                "each has a task and a standby",
                () -> Stream.of(zombie, successor).allMatch(each -> tasks(each).endsWith("active=1 standby=1")));
        scenario.feed();
        zombie.awaitLine(FaultyApplication.HALTED);
        if (scenario.isExactlyOnce()) {
            Files.createFile(file(zombie, FaultyApplication.HOLD_COMMIT));
            scenario.feed();
            zombie.awaitLine(FaultyApplication.IN_COMMIT);
        }
        zombie.signal("STOP");
        // First, because nobody can read a partition's offset while an open transaction holds one.
        fence(zombie);
        scenario.feed();
        successor.await("the standby is promoted", () -> tasks(successor).endsWith("active=2 standby=0"));
        catchUp(successor);
        Files.createFile(file(zombie, FaultyApplication.GO));
        zombie.signal("CONT");
        zombie.awaitLine("Cannot commit to");
        scenario.feed();
        kill(successor);
        return zombie;
    }

    Application startAndCatchUp() throws Exception {
        Application application = start(Fault.NONE, "a");
        catchUp(application);
        return application;
    }

    void catchUp(Application application) throws Exception {
        application.await("all winners are out and archived", () -> scenario.isAllOut() && scenario.isAllArchived());
        scenario.audit();
    }

    @Override
    public void close() {
        started.keySet().forEach(Application::close);
    }

    private void kill(Application application) throws Exception {
        application.close();
        fence(application);
        scenario.audit();
    }

    /**
     * Aborts its open transactions now, as their timeout would later. The process must stand still: a commit that meets an
     * abort under way is fatal to a stream thread (KAFKA-20785).
     */
    private void fence(Application application) throws Exception {
        if (scenario.isExactlyOnce()) {
            Set<String> producers = application.log().stream()
                    .filter(line -> line.startsWith(FaultyApplication.PRODUCER))
                    .map(line -> line.substring(FaultyApplication.PRODUCER.length()))
                    .collect(Collectors.toSet());
            assertThat(producers).isNotEmpty().allMatch(id -> id.startsWith(scenario.id + "-"));
            scenario.admin.fenceProducers(producers).all().get();
        }
    }

    private Application start(Fault fault, String member) {
        Path own = folder.resolve(started.size() + "-" + fault);
        Application application = Application.brief(
                own,
                environment,
                classPath,
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                FaultyApplication.class.getName(),
                fault.name(),
                scenario.broker(),
                scenario.id,
                scenario.guarantee,
                scenario.location,
                member);
        started.put(application, own);
        return application;
    }

    private Path file(Application application, String name) {
        return started.get(application).resolve(name);
    }

    private static String tasks(Application application) {
        return application.log().stream()
                .filter(line -> line.startsWith("TASKS"))
                .reduce("", (earlier, later) -> later);
    }
}
