package io.weir.store.internal.lsm;

import io.weir.store.data.Field;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.read.SchemaMapping;
import java.util.List;

/** Passes a run on in another schema of its table. */
final class ConvertedRun implements Run {
    private final Run input;
    private final Records pending;
    private final SchemaMapping mapping;

    ConvertedRun(Run input, List<Field> given, List<Field> wanted) {
        this.input = input;
        pending = new Records(given);
        mapping = new SchemaMapping(given, wanted);
    }

    @Override
    public boolean next(Records into) {
        into.clear();
        if (!input.next(pending)) {
            return false;
        }
        mapping.append(pending.rows(), into.rows());
        into.keys().appendRange(pending.keys(), 0, pending.size());
        into.sequences().appendRange(pending.sequences(), 0, pending.size());
        return true;
    }

    @Override
    public void close() {
        input.close();
    }
}
