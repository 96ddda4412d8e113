package io.weir.store.internal.lsm;

import io.weir.store.data.Field;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.merge.Selection;
import java.util.List;

/** Writes all records of a run as its changelog, and meanwhile passes on each key's last. */
final class InputChangelog implements Run {
    private final Run input;
    private final KeyedFileWriter changelog;
    private final Records step;
    private final Selection passed;
    /** A step's last record, since only the next step shows whether its key has more. */
    private final Records heldBack;

    private boolean ended;

    InputChangelog(Run input, List<Field> fields, KeyedFileWriter changelog) {
        this.input = input;
        this.changelog = changelog;
        step = Records.borrow(fields);
        passed = new Selection(step.rows());
        heldBack = new Records(fields);
    }

    @Override
    public boolean next(Records into) {
        into.clear();
        while (into.size() == 0 && !ended) {
            ended = !input.next(step);
            if (heldBack.size() > 0 && (ended || SortKeys.compare(heldBack.keys(), 0, step.keys(), 0) != 0)) {
                into.appendRange(heldBack, 0, 1);
            }
            if (ended) {
                step.giveBack();
            } else {
                changelog.write(step);
                passOn(into);
            }
        }
        return into.size() > 0;
    }

    private void passOn(Records into) {
        int last = step.size() - 1;
        passed.clear();
        for (int row = 0; row < last; row++) {
            if (SortKeys.compare(step.keys(), row, step.keys(), row + 1) != 0) {
                passed.add(0, row);
            }
        }
        passed.copyInto(step, into);
        heldBack.clear();
        heldBack.appendRange(step, last, last + 1);
    }
}
