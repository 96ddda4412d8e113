package io.weir.store.internal.lsm;

import io.weir.store.data.Field;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.lookup.Hit;
import io.weir.store.internal.lookup.Prober;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.merge.Selection;
import java.util.List;

/** Passes on the records of a run whose keys are not stored yet. */
final class UnseenKeys implements Run {
    private final Run input;
    private final Prober stored;
    private final Records pending;
    private final Selection unseen;
    private final Hit hit = new Hit();

    UnseenKeys(Run input, List<Field> fields, Prober stored) {
        this.input = input;
        this.stored = stored;
        pending = new Records(fields);
        unseen = new Selection(pending.rows());
    }

    @Override
    public boolean next(Records into) {
        into.clear();
        unseen.clear();
        while (unseen.size() == 0 && input.next(pending)) {
            for (int row = 0; row < pending.size(); row++) {
                if (!stored.find(pending.keys(), row, SortKeys.hash(pending.keys(), row), hit)) {
                    unseen.add(0, row);
                }
            }
        }
        unseen.copyInto(pending, into);
        return into.size() > 0;
    }
}
