package io.weir.schema.internal.avro;

import io.weir.schema.internal.avro.AvroType.Member;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.errors.DataException;

/**
 * Indexes one datum on a tape, from which it is copied straight into columns. Text and bytes stay where they are, and
 * no object is made for a value, other than a map's key, a binary UUID or a recursive record. One thread only.
 */
final class TapeReader {
    private final AvroInput in = new AvroInput();

    /** Reads the datum that fills {@code bytes} from {@code start} on. They must be the tape's source. */
    void read(AvroType type, byte[] bytes, int start, Tape tape) {
        in.reset(bytes, start);
        value(type, tape);
        in.requireEnd();
    }

    private void value(AvroType type, Tape tape) {
        switch (type.kind()) {
            case NULL -> tape.addNull();
            case BOOLEAN -> tape.addBoolean(in.readBoolean());
            case INT -> tape.addLong(ConnectValues.requireFit(type.connect(), in.readLong()));
            case LONG -> tape.addLong(in.readLong());
            case FLOAT -> tape.addFloat(in.readFloat());
            case DOUBLE -> tape.addDouble(in.readDouble());
            case STRING -> text(in.readLength(), tape);
            case BYTES -> bytes(in.readLength(), tape);
            case RAW_BYTES -> bytes(in.remaining(), tape);
            case FIXED -> bytes(type.avro().getFixedSize(), tape);
            case ENUM -> tape.copy(Token.TEXT, in.readOneOf(type.avro().getEnumSymbols(), "enum"));
            case UUID -> tape.copy(Token.TEXT, in.readUuid());
            case DURATION -> duration(type, tape);
            case BIG_DECIMAL -> bigDecimal(tape);
            case ARRAY -> array(type.member(0), tape);
            case MAP -> map(type.member(0), type.member(1), tape);
            case RECORD -> record(type.members(), tape);
            case OPTIONAL, UNION -> union(type, tape);
            case RECURSIVE -> tape.copy(Token.TEXT, RecursiveJson.read(type.avro(), in));
        }
    }

    private void text(int length, Tape tape) {
        tape.addText(in.skip(length), length);
    }

    private void bytes(int length, Tape tape) {
        tape.addBytes(in.skip(length), length);
    }

    private void duration(AvroType type, Tape tape) {
        int node = tape.beginObject();
        for (Field part : type.connect().fields()) {
            tape.name(part.name());
            tape.addLong(in.readUnsignedFixedInt());
        }
        tape.end(node);
    }

    private void bigDecimal(Tape tape) {
        int end = in.readEnd();
        int node = tape.beginObject();
        tape.name("value");
        bytes(in.readLength(), tape);
        tape.name("scale");
        tape.addLong(in.readInt());
        tape.end(node);
        in.requireAt(end);
    }

    private void array(AvroType element, Tape tape) {
        int node = tape.beginArray();
        for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
            for (long i = 0; i < count; i++) {
                value(element, tape);
            }
        }
        tape.end(node);
    }

    private void map(AvroType key, AvroType value, Tape tape) {
        if (key.kind() != AvroType.Kind.STRING) {
            entries(key, value, tape);
            return;
        }
        // As an object it can be a row, as in the other formats, and a key that repeats is caught as it is there.
        int node = tape.beginObject();
        for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
            for (long i = 0; i < count; i++) {
                tape.name(in.readString());
                value(value, tape);
            }
        }
        tape.end(node);
    }

    private void entries(AvroType key, AvroType value, Tape tape) {
        Set<ByteBuffer> keys = new HashSet<>();
        int node = tape.beginMap();
        for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
            for (long i = 0; i < count; i++) {
                int start = in.position();
                value(key, tape);
                if (!keys.add(in.bytesSince(start))) {
                    throw DatumReader.repeatedKey();
                }
                value(value, tape);
            }
        }
        tape.end(node);
    }

    private void record(List<Member> fields, Tape tape) {
        int node = tape.beginObject();
        for (int i = 0; i < fields.size(); i++) {
            member(fields.get(i), tape);
        }
        tape.end(node);
    }

    private void union(AvroType type, Tape tape) {
        Member branch = type.readBranch(in);
        if (branch == null) {
            tape.addNull();
        } else if (type.kind() == AvroType.Kind.OPTIONAL) {
            value(branch.type(), tape);
        } else {
            branches(type.members(), branch, tape);
        }
    }

    private void branches(List<Member> branches, Member present, Tape tape) {
        int node = tape.beginObject();
        for (Member branch : branches) {
            if (branch.name().equals(present.name())) {
                member(present, tape);
            } else {
                tape.name(branch.name());
                tape.addNull();
            }
        }
        tape.end(node);
    }

    private void member(Member member, Tape tape) {
        tape.name(member.name());
        try {
            value(member.type(), tape);
        } catch (BadRecordException e) {
            throw e.within(member.name());
        } catch (DataException e) {
            throw malformed(e).within(member.name());
        }
    }

    static BadRecordException malformed(DataException cause) {
        return new BadRecordException("Cannot read Avro: " + cause.getMessage());
    }
}
