package io.weir.store.internal.read;

import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import java.util.List;
import java.util.stream.IntStream;

/** Guards against a caller's batch of other columns, whose values would be misread. */
public final class Layouts {
    private Layouts() {}

    /** Requires the same names and types, in order. Field ids and NOT NULL do not change what a column holds. */
    public static void require(List<Field> expected, Batch batch) {
        if (!expected.equals(batch.fields()) && !match(expected, batch.fields())) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "Cannot use a batch of the columns %s. Create it with the columns %s."
                            .formatted(batch.fields(), expected));
        }
    }

    private static boolean match(List<Field> expected, List<Field> actual) {
        return expected.size() == actual.size()
                && IntStream.range(0, expected.size()).allMatch(i -> match(expected.get(i), actual.get(i)));
    }

    private static boolean match(Field expected, Field actual) {
        DataType left = expected.type();
        DataType right = actual.type();
        return expected.name().equals(actual.name())
                && left.kind() == right.kind()
                && left.precision() == right.precision()
                && left.scale() == right.scale()
                && match(left.fields(), right.fields());
    }
}
