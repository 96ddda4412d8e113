package io.weir.schema.internal.settings;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The settings that a connector passes to Hadoop S3A. Any is taken; the usual ones are declared, so that Connect hides secrets. */
public final class HadoopSettings {
    public static final String PREFIX = "weir.hadoop.";

    private static final String S3A = PREFIX + "fs.s3a.";

    private HadoopSettings() {}

    public static void define(ConfigDef definition) {
        SettingGroup group = new SettingGroup(definition, "S3", Importance.MEDIUM);
        group.text(S3A + "endpoint", "", """
                The URL of a store other than AWS; if empty, `AWS_ENDPOINT_URL`. Any other `weir.hadoop.<name>` goes \
                to [Hadoop S3A](s3.md) too.""");
        group.text(S3A + "endpoint.region", "", "The bucket's region; if empty, `AWS_REGION`.");
        secret(group, "access.key", "The access key; if empty, the usual AWS chain finds the credentials.");
        secret(group, "secret.key", "The secret of the access key.");
        secret(group, "session.token", "The token of temporary credentials.");
        secret(group, "encryption.key", "The key for the server-side `fs.s3a.encryption.algorithm`.");
    }

    /** Under Hadoop's names. An empty one counts as unset, since forms submit every declared key. */
    public static Map<String, String> of(Map<String, String> properties) {
        Map<String, String> settings = new HashMap<>();
        properties.forEach((key, value) -> {
            if (key.startsWith(PREFIX) && value != null && !value.isBlank()) {
                settings.put(key.substring(PREFIX.length()), value.strip());
            }
        });
        return settings;
    }

    /** The setting that a refusal by the store names, or else {@code otherwise}. */
    public static String blame(String message, Map<String, String> settings, String otherwise) {
        return settings.keySet().stream()
                .filter(name -> message.contains("'" + name + "'"))
                .map(name -> PREFIX + name)
                .findFirst()
                .orElse(otherwise);
    }

    private static void secret(SettingGroup group, String name, String doc) {
        group.define(S3A + name, ConfigDef.Type.PASSWORD, null, null, doc);
    }
}
