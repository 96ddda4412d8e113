package io.weir.store.api;

import java.util.Comparator;

/**
 * An exact place in one {@link Lane} of a table's changes. It may be stored, and stays valid until its snapshot expires.
 *
 * @param fingerprint the snapshot's {@link Snapshot#fingerprint}, by which a rollback shows; empty if not known
 * @param split counts the parts of the snapshot that have been read whole
 * @param row counts the rows of the next part that have been read
 */
public record Position(long snapshotId, String fingerprint, Phase phase, int split, long row) {
    /** What is being read of the snapshot. */
    public enum Phase {
        /** All the rows that the table then held. */
        ROWS,
        /** What it changed. */
        CHANGES,
        /** Nothing more: the changes of the next snapshot follow. */
        END
    }

    private static final Comparator<Position> ORDER = Comparator.comparingLong(Position::snapshotId)
            .thenComparing(position -> position.phase() == Phase.END)
            .thenComparingInt(Position::split)
            .thenComparingLong(Position::row);

    public Position {
        if (snapshotId < 1 || split < 0 || row < 0) {
            throw new IllegalArgumentException("Snapshots count from 1, and splits and rows from 0.");
        }
    }

    /** Before the first row that the table held at a snapshot. */
    public static Position rowsOf(Snapshot snapshot) {
        return new Position(snapshot.id(), snapshot.fingerprint(), Phase.ROWS, 0, 0);
    }

    /** Before the first change of a snapshot, which need not exist yet. */
    public static Position before(long snapshotId) {
        return new Position(snapshotId, "", Phase.CHANGES, 0, 0);
    }

    /** After the last change of a snapshot. */
    public static Position after(Snapshot snapshot) {
        return new Position(snapshot.id(), snapshot.fingerprint(), Phase.END, 0, 0);
    }

    /** The place so many rows further on in the same split. */
    public Position plus(long rows) {
        return new Position(snapshotId, fingerprint, phase, split, row + rows);
    }

    /** The first snapshot that has not been read whole. */
    public long nextSnapshotId() {
        return phase == Phase.END ? snapshotId + 1 : snapshotId;
    }

    /** Whether this place comes later than another of the same lane. */
    public boolean isAfter(Position other) {
        return ORDER.compare(this, other) > 0;
    }
}
