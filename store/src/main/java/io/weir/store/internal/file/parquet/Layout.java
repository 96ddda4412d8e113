package io.weir.store.internal.file.parquet;

import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** Finds fields in a file's schema, by name. */
final class Layout {
    private final List<Leaf> leaves = new ArrayList<>();
    private final List<Missing> missing = new ArrayList<>();
    private final List<Step> path = new ArrayList<>();

    /** How many steps of the current path lead to a leaf that was found already. */
    private int shared;

    /**
     * A field that the file lacks.
     *
     * @param parent the way to its ROW; empty at the top level
     */
    record Missing(List<Step> parent, int member) {}

    /** @throws UnsupportedOperationException if a field is stored as another type */
    Layout(List<SchemaElement> schema, List<Field> fields) {
        bindMembers(SchemaNode.root(schema), fields, 0);
    }

    /** In the order of the fields. */
    List<Leaf> leaves() {
        return leaves;
    }

    List<Missing> missing() {
        return missing;
    }

    private void bindMembers(SchemaNode group, List<Field> fields, int present) {
        Map<String, SchemaNode> byName = new HashMap<>();
        group.children().forEach(child -> byName.put(child.element().getName(), child));
        for (int i = 0; i < fields.size(); i++) {
            SchemaNode child = byName.get(fields.get(i).name());
            if (child == null) {
                missing.add(new Missing(List.copyOf(path), i));
            } else {
                require(
                        !child.is(FieldRepetitionType.REPEATED),
                        child,
                        fields.get(i).type());
                bind(child, fields.get(i).type(), i, present);
            }
        }
    }

    private void bind(SchemaNode node, DataType type, int member, int present) {
        enter(node, type, member, present);
        switch (type.kind()) {
            case ROW -> bindRow(node, type, present);
            case ARRAY -> bindElement(node, type);
            case MAP -> bindEntry(repeatedIn(node, type), type);
            default -> {
                require(SchemaElements.holds(node.element(), type), node, type);
                addLeaf(node);
            }
        }
        leave();
    }

    private void bindRow(SchemaNode node, DataType type, int present) {
        require(!node.children().isEmpty(), node, type);
        int before = leaves.size();
        bindMembers(node, type.fields(), present);
        if (leaves.size() == before) {
            addLeaf(node.leaf());
        }
    }

    private void bindElement(SchemaNode list, DataType type) {
        SchemaNode repeated = repeatedIn(list, type);
        String name = repeated.element().getName();
        // Older writers leave out the middle level, so that the repeated node is itself the element.
        boolean twoLevels = repeated.children().size() != 1
                || name.equals("array")
                || name.equals(list.element().getName() + "_tuple");
        SchemaNode element = twoLevels ? repeated : repeated.children().get(0);
        require(element.repetition() == repeated.repetition(), list, type);
        bind(element, type.fields().get(0).type(), 0, repeated.definition());
    }

    private void bindEntry(SchemaNode entry, DataType type) {
        require(entry.children().size() == 2, entry, type);
        enter(entry, DataType.row(type.fields()).notNull(), 0, entry.definition());
        for (int i = 0; i < 2; i++) {
            bind(entry.children().get(i), type.fields().get(i).type(), i, entry.definition());
        }
        leave();
    }

    private static SchemaNode repeatedIn(SchemaNode node, DataType type) {
        require(node.children().size() == 1 && node.children().get(0).is(FieldRepetitionType.REPEATED), node, type);
        return node.children().get(0);
    }

    private void enter(SchemaNode node, DataType type, int member, int present) {
        boolean optional = node.is(FieldRepetitionType.OPTIONAL);
        path.add(new Step(member, type, optional, present, node.definition(), node.repetition()));
    }

    private void leave() {
        path.remove(path.size() - 1);
        shared = Math.min(shared, path.size());
    }

    private void addLeaf(SchemaNode node) {
        leaves.add(new Leaf(node, List.copyOf(path), shared));
        shared = path.size();
    }

    private static void require(boolean fits, SchemaNode node, DataType type) {
        if (!fits) {
            throw new UnsupportedOperationException("its column %s is not stored the way Paimon stores %s"
                    .formatted(String.join(".", node.names()), type.withNullable(true)));
        }
    }
}
