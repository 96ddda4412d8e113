package io.weir.schema.internal.avro;

/**
 * The choices in the mapping between Avro and Connect. Each is a setting of the converter.
 *
 * @param metaData whether names, parameters and the like travel in {@code connect.*} properties
 * @param enhanced whether enums are written as enums, and union members are named in full
 * @param scrubsNames whether a name that Avro forbids is changed for good, rather than restored on reading
 * @param keepsNulls whether a null stays null where its field has a default
 * @param flattensSingletons whether a union of one type is just that type
 * @param optionalMapKeys whether a map with optional string keys is still an Avro map
 */
record Mapping(
        boolean metaData,
        boolean enhanced,
        boolean scrubsNames,
        boolean keepsNulls,
        boolean flattensSingletons,
        boolean optionalMapKeys) {
    static final Mapping DEFAULT = new Mapping(true, false, false, true, true, false);
}
