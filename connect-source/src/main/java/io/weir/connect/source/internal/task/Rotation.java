package io.weir.connect.source.internal.task;

import io.weir.connect.source.internal.lane.Chunk;
import io.weir.connect.source.internal.lane.LaneReader;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.source.TransactionContext;
import org.jspecify.annotations.Nullable;

/**
 * Gives a task's lanes their turns. A lane keeps its turn to the end of a snapshot, except that a full read makes way
 * for changes. So at most two snapshots are open, however many lanes there are. One thread only.
 */
final class Rotation {
    /** Well within a transaction's timeout, which is a minute unless set otherwise. */
    private static final Duration LONGEST_TRANSACTION = Duration.ofSeconds(10);

    private final List<LaneReader> lanes;
    private final Duration pollInterval;
    private final @Nullable TransactionContext transactions;
    private final Map<Awaited, Instant> nextProbes = new HashMap<>();
    private int turn;
    private Instant turnEnds = Instant.MAX;

    /** Lanes that wait for the same snapshot share one probe. */
    private record Awaited(String table, long snapshotId) {}

    /** {@code transactions} is null unless the connector defines their boundaries. */
    Rotation(List<LaneReader> lanes, Duration pollInterval, @Nullable TransactionContext transactions) {
        this.lanes = lanes;
        this.pollInterval = pollInterval;
        this.transactions = transactions;
    }

    /** Visits each lane at most once. False if all had caught up. */
    boolean fill(Chunk out, Instant now) {
        nextProbes.values().removeIf(time -> !time.isAfter(now));
        Optional<LaneReader> fullRead =
                lanes.stream().filter(LaneReader::isInFullRead).findFirst();
        boolean busy = false;
        for (int visited = 0; visited < lanes.size() && !out.isFull(); visited++) {
            LaneReader lane = lanes.get(turn);
            boolean queues = lane.isInFullRead() && !fullRead.equals(Optional.of(lane));
            LaneReader.Result result = queues ? LaneReader.Result.CAUGHT_UP : read(lane, out, now);
            if (transactions != null && result != LaneReader.Result.CAUGHT_UP) {
                endTransactionIfDue(transactions, lane, result, now);
                return true;
            }
            passTurn(lane, result);
            busy |= result != LaneReader.Result.CAUGHT_UP;
        }
        return busy;
    }

    private LaneReader.Result read(LaneReader lane, Chunk out, Instant now) {
        Awaited awaited = new Awaited(lane.table().name(), lane.nextSnapshotId());
        if (nextProbes.containsKey(awaited)) {
            return LaneReader.Result.CAUGHT_UP;
        }
        LaneReader.Result result = lane.read(out);
        if (result == LaneReader.Result.CAUGHT_UP) {
            nextProbes.put(awaited, now.plus(pollInterval));
        }
        return result;
    }

    private void endTransactionIfDue(
            TransactionContext context, LaneReader lane, LaneReader.Result result, Instant now) {
        if (result == LaneReader.Result.SNAPSHOT_ENDED || !now.isBefore(turnEnds)) {
            context.commitTransaction();
            turnEnds = Instant.MAX;
            passTurn(lane, result);
        } else if (turnEnds.equals(Instant.MAX)) {
            turnEnds = now.plus(LONGEST_TRANSACTION);
        }
    }

    private void passTurn(LaneReader lane, LaneReader.Result result) {
        if (result != LaneReader.Result.MORE || lane.isInFullRead()) {
            turn = (turn + 1) % lanes.size();
        }
    }
}
