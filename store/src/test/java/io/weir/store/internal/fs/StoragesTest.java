package io.weir.store.internal.fs;

import static io.weir.store.api.WeirException.Kind.INVALID;
import static io.weir.store.api.WeirException.Kind.UNSUPPORTED;
import static io.weir.store.internal.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Locations and settings. Nothing here makes a request. */
class StoragesTest {
    @ParameterizedTest
    @CsvSource({
        "/data/w/, /data/w",
        "file:/data/w, /data/w",
        "FILE:///data/w, /data/w",
        "file://localhost/data/w, /data/w",
        "file:///data/a%20b+c, /data/a b+c",
        "file:///data/100% sure, /data/100% sure",
        "/data/a%20b, /data/a%20b",
        "s3://bucket, s3://bucket",
        "S3A://my.bucket/, s3a://my.bucket",
        "s3://bucket//a b/c%20d/, s3://bucket/a b/c%20d"
    })
    void understandsPathsAndUris(String location, String shown) {
        assertThat(Storages.open(location, Map.of()).location()).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource({"hdfs", "oss", "gs", "abfss", "s3n"})
    void refusesOtherSchemesByName(String scheme) {
        assertThat(assertRefused(
                        UNSUPPORTED, "'" + scheme + "'", () -> Storages.open(scheme + "://me:hunter2@h/w", Map.of())))
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "file://me:hunter2@host/w, no host",
        "data/w, not absolute",
        "'', not absolute",
        "s3a://key:hunter2@bucket/w, fs.s3a.access.key",
        "s3a://key:hun/ter2@bucket/w, fs.s3a.access.key",
        "s3://bucket/w?secret=hunter2, fs.s3a.access.key",
        "s3://127.0.0.1:9000/bucket, fs.s3a.endpoint",
        "s3:/bucket, s3://bucket/folder",
        "s3:///w, s3://bucket/folder",
        "s3://bucket/a/../b, '..'"
    })
    void refusesBadLocationsWithoutRepeatingThem(String location, String message) {
        assertThat(assertRefused(INVALID, message, () -> Storages.open(location, Map.of())))
                .hasMessageNotContaining("ter2");
    }

    @ParameterizedTest
    @CsvSource({
        "s3.secret-key, hunter2, is no setting of Hadoop S3A",
        "fs.s3a.create.conditional.enabled, false, to be true",
        "fs.s3a.bucket.b.input.stream.type, analytics, to be classic",
        "fs.s3a.encryption.algorithm, CSE-KMS, client-side",
        "fs.s3a.endpoint, http://me:hunter2@127.0.0.1:0, without credentials",
        "fs.s3a.endpoint, ftp://127.0.0.1:0, must be a URL"
    })
    void refusesSettingsThatCannotWork(String key, String value, String message) {
        assertThat(assertRefused(INVALID, message, () -> Storages.open("s3://b/w", Map.of(key, value))))
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void settingsGoBeforeVariablesAndABucketsOwnBeforeBoth() {
        Map<String, String> variables = Map.of("AWS_ENDPOINT_URL", "http://127.0.0.1:0", "AWS_DEFAULT_REGION", "r0");
        Map<String, String> general = Map.of("fs.s3a.endpoint.region", "r1");
        Map<String, String> both = Map.of("fs.s3a.endpoint.region", "r1", "fs.s3a.bucket.b.endpoint.region", "r2");

        assertThat(new S3Settings("b", Map.of(), variables).values())
                .containsEntry("fs.s3a.endpoint", "http://127.0.0.1:0")
                .containsEntry("fs.s3a.endpoint.region", "r0")
                .containsEntry("fs.s3a.path.style.access", "true");
        assertThat(new S3Settings("b", general, variables).values()).containsEntry("fs.s3a.endpoint.region", "r1");
        assertThat(new S3Settings("b", both, variables).values()).containsEntry("fs.s3a.endpoint.region", "r2");
    }
}
