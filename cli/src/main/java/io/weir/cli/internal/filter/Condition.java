package io.weir.cli.internal.filter;

import io.weir.store.data.Batch;
import java.util.List;

/** A part of a filter. */
@FunctionalInterface
interface Condition {
    Truth test(Batch rows, int row);

    default Condition negated() {
        return (rows, row) -> test(rows, row).not();
    }

    static Condition all(List<Condition> parts) {
        return decidedBy(Truth.FALSE, parts);
    }

    static Condition any(List<Condition> parts) {
        return decidedBy(Truth.TRUE, parts);
    }

    private static Condition decidedBy(Truth decisive, List<Condition> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        return (rows, row) -> {
            Truth result = decisive.not();
            for (Condition part : parts) {
                Truth truth = part.test(rows, row);
                if (truth == decisive) {
                    return decisive;
                }
                result = truth == Truth.UNKNOWN ? truth : result;
            }
            return result;
        };
    }
}
