package io.weir.store.internal.route;

import io.weir.store.internal.meta.BucketId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The rows of a batch, grouped by bucket, each group in its original order. Reused. One thread only. */
public final class Routes {
    private final List<Group> groups = new ArrayList<>();

    /** The rows that go to one bucket. */
    public static final class Group {
        private final BucketId bucket;
        private int[] rows = new int[8];
        private int size;

        Group(BucketId bucket) {
            this.bucket = bucket;
        }

        public BucketId bucket() {
            return bucket;
        }

        public int size() {
            return size;
        }

        public int row(int index) {
            return rows[index];
        }
    }

    public List<Group> groups() {
        return groups;
    }

    void add(Group group, int row) {
        if (group.size == 0) {
            groups.add(group);
        } else if (group.size == group.rows.length) {
            group.rows = Arrays.copyOf(group.rows, 2 * group.size);
        }
        group.rows[group.size++] = row;
    }

    void clear() {
        groups.forEach(group -> group.size = 0);
        groups.clear();
    }
}
