package io.weir.schema.internal.registry;

import java.util.UUID;

/** How a record names its schema. */
public sealed interface SchemaId {
    /** A number, unique within one context of one registry. */
    record Serial(int id) implements SchemaId {
        @Override
        public String toString() {
            return "schema id " + id;
        }
    }

    /** A fingerprint, the same in every registry. */
    record Guid(UUID guid) implements SchemaId {
        @Override
        public String toString() {
            return "schema GUID " + guid;
        }
    }
}
