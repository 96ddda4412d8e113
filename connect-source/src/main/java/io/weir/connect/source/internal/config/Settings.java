package io.weir.connect.source.internal.config;

import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.LONG;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import io.weir.schema.internal.settings.HadoopSettings;
import io.weir.schema.internal.settings.SettingGroup;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.CaseInsensitiveValidString;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;

/** Declares each setting once, for parsing, validation and the manual. */
public final class Settings {
    public static final String WAREHOUSE = "weir.warehouse";
    public static final String TABLES = "weir.tables";
    public static final String TABLES_REGEX = "weir.tables.regex";
    public static final String TOPIC = "weir.topic";
    public static final String ENVELOPE = "weir.envelope";
    public static final String SCAN_MODE = "weir.scan.mode";
    public static final String SCAN_SNAPSHOT = "weir.scan.snapshot-id";
    public static final String SCAN_TIME = "weir.scan.timestamp-millis";
    public static final String SCAN_TAG = "weir.scan.tag-name";
    public static final String LANES = "weir.lanes";
    public static final String CONSUMER_ID = "weir.consumer-id";
    public static final String POLL_INTERVAL = "weir.poll.interval.ms";
    public static final String POLL_RECORDS = "weir.poll.max.records";
    public static final String DISCOVERY_INTERVAL = "weir.discovery.interval.ms";
    public static final String RETRY_TIMEOUT = "weir.retry.timeout.ms";

    private static final long DAY_MILLIS = 86_400_000L;

    private Settings() {}

    public static ConfigDef definition() {
        ConfigDef definition = new ConfigDef();
        tables(new SettingGroup(definition, "Tables and topics", Importance.HIGH));
        start(new SettingGroup(definition, "Where to start", Importance.MEDIUM));
        reading(new SettingGroup(definition, "Reading", Importance.LOW));
        HadoopSettings.define(definition);
        return definition;
    }

    private static void tables(SettingGroup group) {
        group.define(WAREHOUSE, STRING, ConfigDef.NO_DEFAULT_VALUE, new ConfigDef.NonEmptyString(), """
                The folder that holds the tables: an absolute path, or a `file:`, `s3://` or `s3a://` URI.""");
        group.text(TABLES, "", """
                The tables to send, as `table` or `database.table`, comma-separated. One that does not exist yet is \
                waited for, with a warning.""");
        group.text(TABLES_REGEX, "", """
                Instead of `weir.tables`: every table whose whole `database.table` matches, also those made later.""");
        group.text(TOPIC, "${database}.${table}", """
                The topic, in which `${database}` and `${table}` stand for the parts of the table's name.""");
        group.define(
                ENVELOPE, STRING, "debezium", CaseInsensitiveValidString.in("debezium", "upsert", "changelog"), """
                The form of a record's value: `debezium`, `upsert` or `changelog`.""");
    }

    private static void start(SettingGroup group) {
        group.text(SCAN_MODE, "", """
                `latest-full`, `latest`, `from-snapshot`, `from-snapshot-full` or `from-timestamp`. If empty, the one \
                that the settings below imply, or else `latest-full`. A stored position overrides it.""");
        group.define(SCAN_SNAPSHOT, LONG, null, null, """
                The snapshot for `from-snapshot`, which it implies, or for `from-snapshot-full`.""");
        group.text(SCAN_TAG, "", """
                The tag whose snapshot is meant for `from-snapshot-full`, which it implies, or for `from-snapshot`.""");
        group.define(SCAN_TIME, LONG, null, null, """
                The time for `from-timestamp`, which it implies, in milliseconds since 1970.""");
    }

    private static void reading(SettingGroup group) {
        group.define(LANES, INT, 8, Range.between(1, 1024), """
                The most parts into which a table with fixed buckets is divided, and so the most tasks that read it. \
                Reset the offsets when you change it.""");
        group.text(CONSUMER_ID, "", """
                The name under which tables keep this connector's pins; if empty, the connector's name. Two \
                connectors that read one table must differ in it.""");
        group.define(POLL_INTERVAL, LONG, 200L, Range.between(1, DAY_MILLIS), """
                How often a task that has caught up looks for a new snapshot.""");
        group.define(POLL_RECORDS, INT, 4096, Range.atLeast(1), """
                The records at which a poll ends, unless they hold about 4 MB before. The records of one row stay \
                together.""");
        group.define(DISCOVERY_INTERVAL, LONG, 10_000L, Range.between(1, DAY_MILLIS), """
                How often the connector looks for new tables.""");
        group.define(RETRY_TIMEOUT, LONG, 300_000L, Range.between(0, 365 * DAY_MILLIS), """
                How long storage may keep failing before the task does.""");
    }
}
