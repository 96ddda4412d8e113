package io.weir.schema.internal.avro;

import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One node of a compiled Avro schema: how its value is encoded, and what it means in Connect's terms. The tree is
 * finite and immutable. Every reader and writer follows it, so they cannot disagree about the mapping.
 *
 * @param nullBranch the position of null in a union, or -1
 */
record AvroType(Kind kind, org.apache.avro.Schema avro, Schema connect, List<Member> members, int nullBranch) {
    enum Kind {
        NULL,
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        STRING,
        BYTES,
        /** Bytes that are the whole datum, which Confluent's format writes with no length. */
        RAW_BYTES,
        FIXED,
        ENUM,
        /** Sixteen fixed bytes, read as text. */
        UUID,
        /** Three unsigned numbers in twelve fixed bytes, read as a struct. */
        DURATION,
        /** An unscaled value and its scale inside bytes, read as a struct. */
        BIG_DECIMAL,
        ARRAY,
        /** An Avro map, or an array of key and value records: their encoding is the same. */
        MAP,
        RECORD,
        /** A union with one member besides null, read as that member. */
        OPTIONAL,
        /** Any other union, read as a struct in which one field is set. */
        UNION,
        /** A record inside itself, read as JSON text. */
        RECURSIVE
    }

    /** A field, a branch other than null, an element, or a map's key or value. */
    record Member(String name, AvroType type) {
        Member {
            // A shape's names are interned too, so matching the two ends at identity.
            name = name.intern();
        }
    }

    AvroType(Kind kind, org.apache.avro.Schema avro, Schema connect, List<Member> members) {
        this(kind, avro, connect, members, -1);
    }

    AvroType member(int index) {
        return members.get(index).type();
    }

    /** Reads which branch of this union follows; null for the null branch. */
    @Nullable
    Member readBranch(AvroInput in) {
        int branch = in.readIndex(avro.getTypes().size(), "union");
        if (branch == nullBranch) {
            return null;
        }
        return members.get(nullBranch >= 0 && branch > nullBranch ? branch - 1 : branch);
    }

    /** The position in this union of the member at {@code index}. */
    int branchOf(int index) {
        return nullBranch >= 0 && index >= nullBranch ? index + 1 : index;
    }
}
