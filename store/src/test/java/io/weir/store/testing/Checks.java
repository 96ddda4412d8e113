package io.weir.store.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.Outcome;
import io.weir.store.api.Snapshot;
import io.weir.store.api.WeirException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions that several suites share. */
public final class Checks {
    private Checks() {}

    public static Snapshot committed(Outcome outcome) {
        assertThat(outcome).isInstanceOf(Outcome.Committed.class);
        return ((Outcome.Committed) outcome).snapshot();
    }

    public static AbstractThrowableAssert<?, ?> assertFails(WeirException.Kind kind, ThrowingCallable call) {
        return Assertions.assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        WeirException.class,
                        e -> assertThat(e.kind()).as("the kind of: %s", e).isEqualTo(kind));
    }

    /** {@code actual} is the changelog of committing {@code input} on top of {@code before}. */
    public static void assertChanges(String what, List<Row> actual, Model before, List<Row> input) {
        List<Row> expected = before.changes(input);
        Rows.assertSame(what, actual, expected);
        if (before.design().isKeyed()) {
            Map<Row, List<Row>> byKey = before.byKey(actual);
            before.byKey(expected)
                    .forEach((key, changes) ->
                            assertThat(byKey.get(key)).as(what).isEqualTo(changes));
        }
        Rows.assertSame(
                what + ", replayed",
                before.apply(actual).rows(),
                before.apply(input).rows());
    }

    public static void assertFinds(String what, Rows.Finder finder, Model model, List<Row> keys) {
        List<Optional<Row>> found = Rows.find(finder, model.design().schema(), keys);
        for (int i = 0; i < keys.size(); i++) {
            assertThat(found.get(i)).as("%s of %s", what, keys.get(i)).isEqualTo(model.get(keys.get(i)));
        }
    }
}
