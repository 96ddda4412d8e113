package io.weir.cli.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** Runs the command in this process. */
record Shell(Map<String, String> environment) {
    record Result(int status, String out, String err) {
        /** The output of a run that must have succeeded without a warning. */
        String output() {
            assertThat(err).isEmpty();
            assertThat(status).isZero();
            return out;
        }

        void assertEnded(int expectedStatus, String... messageParts) {
            assertThat(err).startsWith("weir: ").hasLineCount(1).contains(messageParts);
            assertThat(status).as(err).isEqualTo(expectedStatus);
            assertThat(out).isEmpty();
        }
    }

    static Shell in(Path warehouse) {
        return new Shell(Map.of("WEIR_WAREHOUSE", warehouse.toString()));
    }

    Result run(String... args) {
        return pipe(new byte[0], args);
    }

    Result pipe(byte[] input, String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Result result = run(input, out, args);
        return new Result(result.status(), out.toString(UTF_8), result.err());
    }

    Result redirect(OutputStream out, String... args) {
        return run(new byte[0], out, args);
    }

    Result load(String table, String rows) {
        return pipe(rows.getBytes(UTF_8), "load", table, "-");
    }

    String csv(String... args) {
        return formatted("csv", args);
    }

    String jsonl(String... args) {
        return formatted("jsonl", args);
    }

    private String formatted(String format, String... args) {
        String[] all = Arrays.copyOf(args, args.length + 1);
        all[args.length] = "--format=" + format;
        return run(all).output();
    }

    private Result run(byte[] input, OutputStream out, String... args) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = WeirCommand.run(new Invocation(new ByteArrayInputStream(input), out, err, environment), args);
        return new Result(status, "", err.toString(UTF_8));
    }
}
