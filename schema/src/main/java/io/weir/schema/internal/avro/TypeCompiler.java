package io.weir.schema.internal.avro;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.weir.schema.internal.avro.AvroType.Kind;
import io.weir.schema.internal.avro.AvroType.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Compiles an Avro schema into an {@link AvroType}. */
final class TypeCompiler {
    static final int MAX_DEPTH = 128;
    /** A few named types that each use the next one twice spell out a tree of any size. */
    private static final int MAX_TYPES = 20_000;
    /** An enum's symbols become parameters, anew at each use. */
    private static final int PARAMETERS_PER_TYPE = 10;

    private static final Schema MAP_KEY = Schema.create(Schema.Type.STRING);
    private static final Schema NULL = Schema.create(Schema.Type.NULL);

    private final Mapping mapping;
    private final Set<String> openRecords = new HashSet<>();
    private int depth;
    private int types;

    /** What the place where a type is used says about it. */
    private record Use(boolean optional, Schema.@Nullable Field field) {
        static final Use PLAIN = new Use(false, null);
    }

    private TypeCompiler(Mapping mapping) {
        this.mapping = mapping;
    }

    /** @throws DataException if the schema is malformed or too large */
    static AvroType compile(String text, List<String> references, Mapping mapping) {
        AvroType type = new TypeCompiler(mapping).type(parse(text, references), Use.PLAIN);
        return type.kind() == Kind.BYTES ? new AvroType(Kind.RAW_BYTES, type.avro(), type.connect(), List.of()) : type;
    }

    private static Schema parse(String text, List<String> references) {
        // Registries hold schemas from before names and defaults were checked.
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        try {
            references.forEach(parser::parse);
            return parser.parse(text);
        } catch (RuntimeException e) {
            throw new DataException("The Avro schema is malformed: " + e.getMessage(), e);
        } catch (StackOverflowError e) {
            // Avro's parser follows names by recursion, and has no limit of its own.
            throw tooLarge();
        }
    }

    private AvroType type(Schema avro, Use use) {
        if (++types > MAX_TYPES || ++depth > MAX_DEPTH) {
            throw tooLarge();
        }
        AvroType type = switch (avro.getType()) {
            case RECORD -> record(avro, use);
            case UNION -> union(avro, use);
            case ARRAY -> array(avro, use);
            case MAP -> map(avro, type(MAP_KEY, Use.PLAIN), type(avro.getValueType(), Use.PLAIN), use);
            default -> leaf(avro, use);
        };
        depth--;
        return type;
    }

    private static DataException tooLarge() {
        return new DataException("The Avro schema spells out more than %s types, or nests them more than %s deep."
                .formatted(MAX_TYPES, MAX_DEPTH));
    }

    private AvroType leaf(Schema avro, Use use) {
        Kind kind = Leaves.kind(avro);
        SchemaBuilder connect = Leaves.connect(kind, avro, mapping);
        return new AvroType(kind, avro, finish(connect, avro, use), List.of());
    }

    private AvroType record(Schema avro, Use use) {
        if (!openRecords.add(avro.getFullName())) {
            return new AvroType(Kind.RECURSIVE, avro, finish(Leaves.json(), NULL, use), List.of());
        }
        List<Member> members = new ArrayList<>();
        for (Schema.Field field : avro.getFields()) {
            String original = field.getProp(Vocabulary.ORIGINAL_FIELD_NAME);
            members.add(new Member(
                    original == null ? field.name() : original, type(field.schema(), new Use(false, field))));
        }
        openRecords.remove(avro.getFullName());
        SchemaBuilder connect = Annotations.apply(struct(members), avro, mapping);
        return new AvroType(Kind.RECORD, avro, finish(connect, avro, use), List.copyOf(members));
    }

    private AvroType union(Schema avro, Use use) {
        List<Schema> branches = new ArrayList<>(avro.getTypes());
        int nullBranch = branches.stream().map(Schema::getType).toList().indexOf(Schema.Type.NULL);
        if (nullBranch >= 0) {
            branches.remove(nullBranch);
        }
        Use inner = new Use(use.optional() || nullBranch >= 0, use.field());
        if (branches.isEmpty() || (branches.size() == 1 && (nullBranch >= 0 || mapping.flattensSingletons()))) {
            AvroType only = type(branches.isEmpty() ? NULL : branches.get(0), inner);
            return new AvroType(Kind.OPTIONAL, avro, only.connect(), List.of(new Member("", only)), nullBranch);
        }
        Map<String, Long> namesakes = branches.stream().collect(groupingBy(Schema::getName, counting()));
        List<Member> members = branches.stream()
                .map(branch -> new Member(branchName(branch, namesakes), type(branch, new Use(true, null))))
                .toList();
        SchemaBuilder connect = struct(members).name(Vocabulary.UNION);
        return new AvroType(Kind.UNION, avro, finish(connect, NULL, inner), members, nullBranch);
    }

    private String branchName(Schema branch, Map<String, Long> namesakes) {
        return mapping.enhanced() || namesakes.getOrDefault(branch.getName(), 0L) > 1
                ? branch.getFullName()
                : branch.getName();
    }

    private AvroType array(Schema avro, Use use) {
        AvroType element = type(avro.getElementType(), Use.PLAIN);
        if (isMapEntry(element)) {
            return map(avro, element.member(0), element.member(1), use);
        }
        SchemaBuilder connect = Annotations.apply(SchemaBuilder.array(element.connect()), avro, mapping);
        return new AvroType(Kind.ARRAY, avro, finish(connect, avro, use), List.of(new Member("element", element)));
    }

    private static boolean isMapEntry(AvroType element) {
        return element.kind() == Kind.RECORD
                && element.members().stream().map(Member::name).toList().equals(List.of("key", "value"))
                && (element.avro().getFullName().equals(Vocabulary.MAP_ENTRY)
                        || Vocabulary.MAP_ENTRY_MARK.equals(element.avro().getProp(Vocabulary.INTERNAL_TYPE)));
    }

    private AvroType map(Schema avro, AvroType key, AvroType value, Use use) {
        SchemaBuilder connect = Annotations.apply(SchemaBuilder.map(key.connect(), value.connect()), avro, mapping);
        List<Member> members = List.of(new Member("key", key), new Member("value", value));
        return new AvroType(Kind.MAP, avro, finish(connect, avro, use), members);
    }

    private static SchemaBuilder struct(List<Member> members) {
        SchemaBuilder struct = SchemaBuilder.struct();
        members.forEach(member -> struct.field(member.name(), member.type().connect()));
        return struct;
    }

    private org.apache.kafka.connect.data.Schema finish(SchemaBuilder connect, Schema avro, Use use) {
        types += connect.parameters() == null ? 0 : connect.parameters().size() / PARAMETERS_PER_TYPE;
        if (use.optional()) {
            connect.optional();
        }
        Defaults.read(connect, use.field(), mapping.metaData() ? avro.getObjectProp(Vocabulary.DEFAULT) : null);
        return connect.build();
    }
}
