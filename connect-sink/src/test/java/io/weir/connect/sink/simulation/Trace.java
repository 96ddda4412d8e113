package io.weir.connect.sink.simulation;

import io.weir.store.api.Storage;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A digest of all that happens in a run. {@code -Dweir.trace} also prints it. */
final class Trace {
    private static final boolean PRINTS = System.getProperty("weir.trace") != null;

    private final Scheduler scheduler;
    private long digest;

    Trace(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    void note(Object who, String format, Object... values) {
        String what = format.formatted(values);
        mix(who, what.hashCode());
        print(who, what);
    }

    /** The digest covers the bytes that were read, and so all that anybody wrote and used. */
    void request(Request request, Object result) {
        Object outcome = result instanceof List<?> entries ? entries.size() : result;
        if (result instanceof Optional<?> file) {
            outcome = file.map(bytes -> Arrays.hashCode((byte[]) bytes)).orElse(0);
        } else if (result instanceof Storage.Output) {
            outcome = "begun";
        }
        mix(
                request.node(),
                31 * (31 * request.method().hashCode() + request.path().hashCode()) + outcome.hashCode());
        if (PRINTS) {
            print(request.node(), request.method() + " " + request.path() + ": " + outcome);
        }
    }

    long digest() {
        return digest;
    }

    private void mix(Object who, int what) {
        digest = (digest + scheduler.now() + who.toString().hashCode()) * 0x9E3779B97F4A7C15L + what;
    }

    private void print(Object who, String what) {
        if (PRINTS) {
            System.out.printf("%7d %s %s%n", scheduler.now(), who, what);
        }
    }
}
