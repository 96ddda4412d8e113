package io.weir.schema.internal.avro;

import java.util.Arrays;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.errors.DataException;

/** Names the subject that a schema is registered under. */
enum SubjectStrategy {
    TOPIC("TopicNameStrategy"),
    RECORD("RecordNameStrategy"),
    TOPIC_AND_RECORD("TopicRecordNameStrategy");

    private static final String PACKAGE = "io.confluent.kafka.serializers.subject.";

    private final String className;

    SubjectStrategy(String className) {
        this.className = className;
    }

    /** Takes the name of Confluent's class, with or without its package. */
    static SubjectStrategy parse(String setting, String value) {
        return Arrays.stream(values())
                .filter(strategy -> value.equals(strategy.className) || value.equals(PACKAGE + strategy.className))
                .findFirst()
                .orElseThrow(() -> new ConfigException(
                        setting, value, "Use TopicNameStrategy, RecordNameStrategy or TopicRecordNameStrategy."));
    }

    static String ofTopic(String topic, boolean key) {
        return topic + (key ? "-key" : "-value");
    }

    String subject(String topic, boolean key, AvroType type) {
        return switch (this) {
            case TOPIC -> ofTopic(topic, key);
            case RECORD -> recordName(type);
            case TOPIC_AND_RECORD -> topic + "-" + recordName(type);
        };
    }

    private String recordName(AvroType type) {
        AvroType present = type.kind() == AvroType.Kind.OPTIONAL ? type.member(0) : type;
        if (present.kind() != AvroType.Kind.RECORD) {
            throw new DataException(className + " needs a struct. Use TopicNameStrategy");
        }
        return present.avro().getFullName();
    }
}
