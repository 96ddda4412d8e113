package io.weir.store.internal.file.parquet;

import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * A file's schema as a tree.
 *
 * @param names the path from the root
 * @param firstLeaf the position, among a row group's chunks, of the first leaf at or below this node
 * @param definition the definition level of a value here that is not null
 * @param repetition the number of repeated nodes down to and including this one
 */
record SchemaNode(
        SchemaElement element,
        List<String> names,
        List<SchemaNode> children,
        int firstLeaf,
        int definition,
        int repetition) {

    static SchemaNode root(List<SchemaElement> elements) {
        return new Parser(elements).next(List.of(), 0, 0);
    }

    boolean is(FieldRepetitionType repetitionType) {
        return element.getRepetition_type() == repetitionType;
    }

    /** The first leaf at or below this node. */
    SchemaNode leaf() {
        return children.isEmpty() ? this : children.get(0).leaf();
    }

    private static final class Parser {
        private static final int MAX_DEPTH = 1000;

        private final List<SchemaElement> elements;
        private int position;
        private int leaves;

        Parser(List<SchemaElement> elements) {
            this.elements = elements;
        }

        SchemaNode next(List<String> names, int definition, int repetition) {
            Malformed.unless(names.size() < MAX_DEPTH, "the schema is too deep");
            SchemaElement element = elements.get(position++);
            int firstLeaf = leaves;
            leaves += element.isSetType() ? 1 : 0;
            List<SchemaNode> children = new ArrayList<>();
            for (int i = 0; i < element.getNum_children(); i++) {
                SchemaElement child = elements.get(position);
                List<String> childNames = new ArrayList<>(names);
                childNames.add(child.getName());
                children.add(next(
                        childNames,
                        definition + (child.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1),
                        repetition + (child.getRepetition_type() == FieldRepetitionType.REPEATED ? 1 : 0)));
            }
            return new SchemaNode(element, names, children, firstLeaf, definition, repetition);
        }
    }
}
