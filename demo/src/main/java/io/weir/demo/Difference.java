package io.weir.demo;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How the rows of a table differ from those it should have. Order does not count; the number of copies does.
 *
 * @param missing rows that the table lacks
 * @param surplus rows that it should not have
 */
public record Difference<R>(List<R> missing, List<R> surplus) {
    private static final int EXAMPLES = 3;

    public static <R> Difference<R> of(List<? extends R> expected, List<? extends R> actual) {
        Map<R, Integer> balance = new LinkedHashMap<>();
        expected.forEach(row -> balance.merge(row, -1, Integer::sum));
        actual.forEach(row -> balance.merge(row, 1, Integer::sum));
        List<R> missing = new ArrayList<>();
        List<R> surplus = new ArrayList<>();
        balance.forEach(
                (row, copies) -> (copies < 0 ? missing : surplus).addAll(Collections.nCopies(Math.abs(copies), row)));
        return new Difference<>(missing, surplus);
    }

    public boolean isEmpty() {
        return missing.isEmpty() && surplus.isEmpty();
    }

    /** The counts, and the first few rows of each kind. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(missing.size() + " missing, " + surplus.size() + " surplus");
        missing.stream()
                .limit(EXAMPLES)
                .forEach(row -> text.append("\n  missing ").append(row));
        surplus.stream()
                .limit(EXAMPLES)
                .forEach(row -> text.append("\n  surplus ").append(row));
        return text.toString();
    }
}
