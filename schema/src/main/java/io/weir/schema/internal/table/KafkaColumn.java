package io.weir.schema.internal.table;

import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import io.weir.store.data.DataType;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.sink.SinkRecord;

/** An optional column that says where in Kafka a row came from. */
public enum KafkaColumn {
    TOPIC("_kafka_topic", Shape.STRING),
    PARTITION("_kafka_partition", Shape.INT32),
    OFFSET("_kafka_offset", Shape.INT64),
    TIMESTAMP("_kafka_timestamp", Shape.instant(TimeUnit.MILLISECONDS));

    private final String column;

    @SuppressWarnings("ImmutableEnumChecker") // A shape is immutable.
    private final Shape shape;

    KafkaColumn(String column, Shape shape) {
        this.column = column;
        this.shape = shape;
    }

    public String column() {
        return column;
    }

    public DataType type() {
        return Objects.requireNonNull(shape.type());
    }

    Shape shape() {
        return shape;
    }

    /** Adds the value, as it was before any transform, and returns its node. */
    int add(SinkRecord record, Tape tape) {
        return switch (this) {
            case TOPIC -> tape.copy(Token.TEXT, record.originalTopic());
            case PARTITION ->
                record.originalKafkaPartition() == null ? Tape.NONE : tape.addLong(record.originalKafkaPartition());
            case OFFSET -> tape.addLong(record.originalKafkaOffset());
            case TIMESTAMP -> record.timestamp() == null ? Tape.NONE : tape.addLong(record.timestamp());
        };
    }
}
