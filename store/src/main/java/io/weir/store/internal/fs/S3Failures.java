package io.weir.store.internal.fs;

import io.weir.store.api.WeirException;
import io.weir.store.api.WeirException.Kind;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.s3a.auth.NoAuthWithAWSException;
import org.apache.hadoop.util.DiskChecker.DiskErrorException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Turns what S3A and the SDK throw into messages with a remedy, and without secrets. */
final class S3Failures {
    static final int NOT_FOUND = 404;
    static final int RANGE_NOT_SATISFIABLE = 416;
    static final int NOT_IMPLEMENTED = 501;

    private static final int MAX_CAUSES = 20;

    private final S3Location location;
    private final S3Settings settings;

    S3Failures(S3Location location, S3Settings settings) {
        this.location = location;
        this.settings = settings;
    }

    /** The HTTP status behind a failure; 0 if there was no reply. */
    static int status(Throwable failure) {
        return reply(failure).map(AwsServiceException::statusCode).orElse(0);
    }

    /** A missing bucket answers 404 too, and must not look like an empty warehouse. */
    static boolean isMissingKey(Throwable failure) {
        return status(failure) == NOT_FOUND && !code(failure).equals("NoSuchBucket");
    }

    /** Whether a conditional request met an object, or another request for the same key. */
    static boolean isConflict(Throwable failure) {
        return status(failure) == 409 || status(failure) == 412;
    }

    static WeirException noConditionalWrites(S3Location location, String verb) {
        return new WeirException(
                Kind.UNSUPPORTED,
                "Cannot write to %s: the store %s conditional writes (If-None-Match), so one commit could overwrite another. Upgrade it, or use a store that has them."
                        .formatted(location, verb));
    }

    WeirException unavailable(String action, String key, Throwable failure) {
        if (has(failure, InterruptedException.class)) {
            Thread.currentThread().interrupt();
        }
        return explain(
                Kind.UNAVAILABLE,
                "Cannot %s %s: %s. %s.".formatted(action, location.uriOf(key), why(failure), remedy(failure)),
                failure);
    }

    WeirException badSettings(Throwable failure) {
        return explain(
                Kind.INVALID,
                "Cannot open %s: Hadoop S3A refuses its settings: %s.".formatted(location, failure),
                failure);
    }

    private WeirException explain(Kind kind, String message, Throwable cause) {
        return new WeirException(kind, settings.redact(message), redacted(cause));
    }

    /** A server may echo a key in its reply. All that then stays of the cause is its status. */
    private @Nullable Throwable redacted(Throwable cause) {
        boolean clean = causes(cause).stream()
                .flatMap(link -> Stream.concat(Stream.of(link), Stream.of(link.getSuppressed())))
                .map(Throwable::toString)
                .allMatch(text -> settings.redact(text).equals(text));
        if (clean) {
            return cause;
        }
        return status(cause) == 0
                ? null
                : AwsServiceException.builder()
                        .message("HTTP " + status(cause))
                        .statusCode(status(cause))
                        .build();
    }

    private static String why(Throwable failure) {
        if (has(failure, NoAuthWithAWSException.class)) {
            return "there are no credentials";
        }
        List<Throwable> causes = causes(failure);
        String why = reply(failure)
                .map(reply -> "the store answered %s %s (%s)"
                        .formatted(
                                reply.statusCode(),
                                code(reply),
                                details(reply)
                                        .map(AwsErrorDetails::errorMessage)
                                        .orElse("no message")))
                .orElseGet(() -> causes.get(causes.size() - 1).toString());
        return why.replaceFirst("\\.(\\)?)$", "$1");
    }

    private String remedy(Throwable failure) {
        if (has(failure, NoAuthWithAWSException.class)) {
            return "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or fs.s3a.access.key and fs.s3a.secret.key";
        }
        if (status(failure) == 0 && isLocal(failure)) {
            return "Check the space and permissions of " + settings.values().get(S3Settings.BUFFER_DIR);
        }
        return switch (status(failure)) {
            case 0 -> "Check the endpoint and the network";
            case 301, 307, 400 -> "Check the region (fs.s3a.endpoint.region), the endpoint and the credentials";
            case 401, 403 -> "Check the credentials, and that they may get, put, delete and list there";
            case NOT_FOUND -> "Check that the bucket exists";
            default -> "Try again later";
        };
    }

    private static boolean isLocal(Throwable failure) {
        if (has(failure, DiskErrorException.class) || has(failure, FileSystemException.class)) {
            return true;
        }
        // A full disk is a plain IOException.
        return causes(failure).stream()
                .flatMap(cause -> Stream.of(cause.getStackTrace()).limit(1))
                .anyMatch(frame -> frame.getClassName().startsWith("java.io.File"));
    }

    private static String code(Throwable failure) {
        return reply(failure)
                .flatMap(S3Failures::details)
                .map(AwsErrorDetails::errorCode)
                .orElse("");
    }

    private static Optional<AwsErrorDetails> details(AwsServiceException reply) {
        return Optional.ofNullable(reply.awsErrorDetails());
    }

    private static Optional<AwsServiceException> reply(Throwable failure) {
        return causes(failure).stream()
                .filter(AwsServiceException.class::isInstance)
                .map(AwsServiceException.class::cast)
                .findFirst();
    }

    private static boolean has(Throwable failure, Class<?> type) {
        return causes(failure).stream().anyMatch(type::isInstance);
    }

    private static List<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
    }
}
