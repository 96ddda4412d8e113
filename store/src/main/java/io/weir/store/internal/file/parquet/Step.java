package io.weir.store.internal.file.parquet;

import io.weir.store.data.DataType;

/**
 * One column on the way from a top-level column down to a leaf. A leaf's entry begins a row of this column when its
 * levels say so; see {@link #beginsRow}.
 *
 * @param member the column's position in its parent
 * @param optional whether the file can hold a null here
 * @param present the definition level from which the innermost enclosing list has an element
 * @param defined the definition level from which the value is not null
 * @param depth the number of enclosing lists
 */
record Step(int member, DataType type, boolean optional, int present, int defined, int depth) {
    boolean beginsRow(int definition, int repetition) {
        return repetition <= depth && definition >= present;
    }

    /** For a list, whether the entry begins one of its elements. */
    boolean beginsElement(int definition, int repetition) {
        return repetition <= depth + 1 && definition > defined;
    }
}
