package io.weir.store.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * ARRAY or MAP values. Row i spans {@code offsets()[i]} to {@code offsets()[i + 1]} of {@link #elements()}. The
 * elements of a map are a {@link RowColumn} of key and value.
 */
public final class ListColumn extends Column {
    private final Column elements;
    private int[] offsets = new int[1];

    ListColumn(DataType type) {
        super(type);
        elements = Column.of(
                isMap()
                        ? DataType.row(type.fields()).notNull()
                        : type.fields().get(0).type());
    }

    public Column elements() {
        return elements;
    }

    public int[] offsets() {
        return offsets;
    }

    /** Appends a row of the elements that were appended since the last row. */
    public void endList() {
        endList(elements.size());
    }

    /** Appends a row of the elements up to {@code end}, which may be filled in afterwards. */
    public void endList(int end) {
        if (size + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, grown(offsets.length, size + 2L));
        }
        offsets[++size] = end;
    }

    @Override
    public long usedBytes() {
        return 4L * size + elements.usedBytes();
    }

    private boolean isMap() {
        return type().kind() == DataType.Kind.MAP;
    }

    @Override
    void appendEmpty() {
        endList(offsets[size]);
    }

    @Override
    Object box(int row) {
        if (isMap()) {
            RowColumn entries = (RowColumn) elements;
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int i = offsets[row]; i < offsets[row + 1]; i++) {
                map.put(entries.member(0).get(i), entries.member(1).get(i));
            }
            return map;
        }
        List<@Nullable Object> list = new ArrayList<>();
        for (int i = offsets[row]; i < offsets[row + 1]; i++) {
            list.add(elements.get(i));
        }
        return list;
    }

    @Override
    void unbox(Object value) {
        if (isMap()) {
            ((Map<?, ?>) value).forEach((key, mapped) -> elements.appendObject(Arrays.asList(key, mapped)));
        } else {
            ((List<?>) value).forEach(elements::appendObject);
        }
        endList();
    }

    @Override
    void copyRange(Column source, int from, int to) {
        ListColumn other = (ListColumn) source;
        int shift = offsets[size] - other.offsets[from];
        elements.appendRange(other.elements, other.offsets[from], other.offsets[to]);
        for (int row = from; row < to; row++) {
            endList(other.offsets[row + 1] + shift);
        }
    }

    @Override
    void truncateChildren() {
        elements.truncate(offsets[size]);
    }
}
