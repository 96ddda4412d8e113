package io.weir.store.internal.read;

import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.ListColumn;
import io.weir.store.data.RowColumn;

/** Copies a column that was stored under another schema into its current type. Thread-safe. */
@FunctionalInterface
interface Cast {
    /** Appends rows {@code from} (included) to {@code to} (excluded). */
    void append(Column source, int from, int to, Column into);

    /** Whether a column of one type serves as a column of the other, as it is. */
    static boolean isNeedless(DataType stored, DataType wanted) {
        return stored.equals(wanted);
    }

    static Cast of(String name, DataType stored, DataType wanted) {
        if (isNeedless(stored, wanted)) {
            return (source, from, to, into) -> into.appendRange(source, from, to);
        }
        if (!stored.isNested() && !wanted.isNested()) {
            return ScalarCast.of(name, stored, wanted);
        }
        if (stored.kind() != wanted.kind()) {
            throw ScalarCast.unsupported(name, stored, wanted);
        }
        return switch (wanted.kind()) {
            case ARRAY -> ofList(ofMember(name, stored, wanted, 0));
            case MAP -> ofList(ofEntries(ofMember(name, stored, wanted, 0), ofMember(name, stored, wanted, 1)));
            default -> ofRow(new SchemaMapping(stored.fields(), wanted.fields()));
        };
    }

    private static Cast ofMember(String name, DataType stored, DataType wanted, int member) {
        return of(
                name,
                stored.fields().get(member).type(),
                wanted.fields().get(member).type());
    }

    private static Cast ofList(Cast elements) {
        return (source, from, to, into) -> {
            ListColumn lists = (ListColumn) source;
            ListColumn target = (ListColumn) into;
            for (int row = from; row < to; row++) {
                elements.append(lists.elements(), lists.offsets()[row], lists.offsets()[row + 1], target.elements());
                target.endList();
            }
            copyNulls(source, from, to, into);
        };
    }

    private static Cast ofEntries(Cast keys, Cast values) {
        return (source, from, to, into) -> {
            RowColumn target = (RowColumn) into;
            keys.append(((RowColumn) source).member(0), from, to, target.member(0));
            values.append(((RowColumn) source).member(1), from, to, target.member(1));
            target.endRows(to - from);
        };
    }

    private static Cast ofRow(SchemaMapping members) {
        return (source, from, to, into) -> {
            RowColumn target = (RowColumn) into;
            members.append(((RowColumn) source)::member, from, to, target::member);
            target.endRows(to - from);
            copyNulls(source, from, to, into);
        };
    }

    private static void copyNulls(Column source, int from, int to, Column into) {
        for (int row = source.nextNull(from); row >= 0 && row < to; row = source.nextNull(row + 1)) {
            into.markNull(into.size() - to + row);
        }
    }
}
