package io.weir.schema.internal.avro;

/** The names under which Connect's notions travel in Avro schemas, and Avro's in Connect's. Most are Confluent's. */
final class Vocabulary {
    // Properties in Avro schemas.
    static final String NAME = "connect.name";
    static final String VERSION = "connect.version";
    static final String DOC = "connect.doc";
    static final String PARAMETERS = "connect.parameters";
    static final String DEFAULT = "connect.default";
    static final String TYPE = "connect.type";
    static final String INTERNAL_TYPE = "connect.internal.type";
    static final String LOGICAL_TYPE = "logicalType";
    static final String ORIGINAL_FIELD_NAME = "weir.name";

    // Parameters in Connect schemas.
    static final String PRECISION = "connect.decimal.precision";
    static final String FIXED_SIZE = "connect.fixed.size";
    static final String ENUM = "io.confluent.connect.avro.Enum";
    static final String AVRO_LOGICAL_TYPE = "avro.logical.type";

    // Names of types.
    static final String NAMELESS = "io.confluent.connect.avro.ConnectDefault";
    static final String UNION = "io.confluent.connect.avro.Union";
    static final String MAP_ENTRY = "io.confluent.connect.avro.MapEntry";
    static final String MAP_ENTRY_MARK = "MapEntry";

    /** Avro demands a precision, so this one stands for none. */
    static final int UNKNOWN_PRECISION = 64;

    private Vocabulary() {}
}
