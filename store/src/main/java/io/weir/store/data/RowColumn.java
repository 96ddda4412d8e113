package io.weir.store.data;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** ROW values: a column for each member, all as long as this one. */
public final class RowColumn extends Column {
    private final Column[] members;

    RowColumn(DataType type) {
        super(type);
        members = Column.of(type.fields());
    }

    public Column member(int index) {
        return members[index];
    }

    /** Appends {@code count} rows, of the values appended to each member. */
    public void endRows(int count) {
        size += count;
    }

    @Override
    public long usedBytes() {
        long bytes = 0;
        for (Column member : members) {
            bytes += member.usedBytes();
        }
        return bytes;
    }

    @Override
    void appendEmpty() {
        for (Column member : members) {
            member.appendNull();
        }
        size++;
    }

    @Override
    Object box(int row) {
        List<@Nullable Object> values = new ArrayList<>(members.length);
        for (Column member : members) {
            values.add(member.get(row));
        }
        return values;
    }

    @Override
    void unbox(Object value) {
        List<?> values = (List<?>) value;
        if (values.size() != members.length) {
            throw new IllegalArgumentException("Expected %s members, not %s.".formatted(members.length, values.size()));
        }
        for (int i = 0; i < members.length; i++) {
            members[i].appendObject(values.get(i));
        }
        size++;
    }

    @Override
    void copyRange(Column source, int from, int to) {
        for (int i = 0; i < members.length; i++) {
            members[i].appendRange(((RowColumn) source).members[i], from, to);
        }
        size += to - from;
    }

    @Override
    void truncateChildren() {
        for (Column member : members) {
            member.truncate(size);
        }
    }
}
