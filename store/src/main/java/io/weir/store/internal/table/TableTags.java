package io.weir.store.internal.table;

import io.weir.store.api.At;
import io.weir.store.api.Snapshot;
import io.weir.store.api.Tags;
import io.weir.store.api.WeirException;
import io.weir.store.internal.maintain.TagRemoval;
import io.weir.store.internal.meta.SnapshotFile;
import io.weir.store.internal.meta.SnapshotLog;
import io.weir.store.internal.meta.TableDir;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A table's tags. */
record TableTags(TableDir dir) implements Tags {
    private static final Pattern NAME = Pattern.compile("[\\w.-]{1,128}");

    @Override
    public Snapshot create(String name, At at) {
        if (!NAME.matcher(name).matches()) {
            throw refusal(name, "a name is 1 to 128 letters, digits, '_', '-' and '.'. Choose another");
        }
        SnapshotLog log = dir.snapshots();
        SnapshotFile snapshot = log.find(at)
                .orElseThrow(() -> refusal(name, "nothing has been committed yet. Write to the table first"));
        if (!log.createTag(name, snapshot)) {
            throw refusal(name, "it exists. Drop it first, or choose another name");
        }
        // An expiry that listed the tags a moment ago does not spare this one's files.
        if (!(at instanceof At.Tag) && !log.contains(snapshot)) {
            log.deleteTag(name);
            throw refusal(name, "snapshot %s has just expired. Tag a newer one".formatted(snapshot.id()));
        }
        return snapshot;
    }

    @Override
    public void drop(String name) {
        new TagRemoval(dir).drop(name);
    }

    @Override
    public SortedMap<String, Snapshot> list() {
        return new TreeMap<>(dir.snapshots().tags());
    }

    private WeirException refusal(String name, String why) {
        return new WeirException(
                WeirException.Kind.INVALID, "Cannot create the tag '%s' of %s: %s.".formatted(name, dir.name(), why));
    }
}
