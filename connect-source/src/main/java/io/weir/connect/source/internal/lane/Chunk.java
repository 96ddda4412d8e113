package io.weir.connect.source.internal.lane;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;

/** The records of one poll. */
public final class Chunk {
    private static final long MAX_BYTES = 4 << 20;

    private final List<SourceRecord> records = new ArrayList<>();
    private final int maxRecords;
    private long bytes;

    public Chunk(int maxRecords) {
        this.maxRecords = maxRecords;
    }

    public List<SourceRecord> records() {
        return records;
    }

    public boolean isFull() {
        return records.size() >= maxRecords || bytes >= MAX_BYTES;
    }

    void countRow(long rowBytes) {
        bytes += rowBytes;
    }
}
