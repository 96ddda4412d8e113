package io.weir.cli.internal.load;

import io.weir.schema.internal.column.Notice;
import io.weir.schema.internal.table.JsonRows;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Parses JSON Lines and hands the rows to a writer, a batch at a time. It commits nothing. */
public final class Loader {
    private static final int BATCH_ROWS = 4_096;
    private static final int BATCH_INPUT_BYTES = 1 << 20;

    private final Table table;
    private final TableWriter writer;
    private final JsonRows parser;
    private final DerivedPartitions derivedPartitions;
    private final Batch batch;
    private long batchInputBytes;

    /**
     * Starts a load.
     *
     * @param epochUnit what a number in a time column counts
     * @param warnings is told once of each kind of doubtful value
     */
    public Loader(Table table, TableWriter writer, TimeUnit epochUnit, Consumer<String> warnings) {
        Set<Notice> told = EnumSet.noneOf(Notice.class);
        this.table = table;
        this.writer = writer;
        this.parser = new JsonRows(table.schema(), epochUnit, (notice, column) -> {
            if (told.add(notice)) {
                warnings.accept(warning(notice, column));
            }
        });
        this.derivedPartitions = new DerivedPartitions(table.schema());
        this.batch = new Batch(table.schema().fields());
    }

    /**
     * Writes all rows of an input, and returns how many there were.
     *
     * @param source the input's name, for messages
     * @throws LoadException at the first line that is not a row of the table
     */
    public long load(String source, InputStream in) throws IOException {
        Lines lines = new Lines(source, unlessOtherFormat(source, in), Limits.DEFAULT.recordBytes());
        long rows = 0;
        while (lines.next()) {
            append(lines);
            rows++;
            if (batch.size() == BATCH_ROWS || batchInputBytes >= BATCH_INPUT_BYTES) {
                writeBatch();
            }
        }
        writeBatch();
        return rows;
    }

    private static String warning(Notice notice, String column) {
        String message = notice == Notice.LOOKS_LIKE_SECONDS
                ? "A time falls in the early 1970s. If the numbers count seconds, load with --epoch-unit s."
                : notice.message();
        return "Warning: Field '%s': %s".formatted(column, message);
    }

    /** The parser's remedies name settings of the sink, which a load has as an option or not at all. */
    private static String withoutSinkSettings(String message) {
        return message.replace("weir.epoch-unit", "--epoch-unit").replaceAll(" Raise weir\\.limits\\.\\S+", "");
    }

    private static InputStream unlessOtherFormat(String source, InputStream in) throws IOException {
        PushbackInputStream whole = new PushbackInputStream(in, OtherFormats.HEAD_BYTES);
        byte[] head = whole.readNBytes(OtherFormats.HEAD_BYTES);
        OtherFormats.refuse(source, head);
        whole.unread(head);
        return whole;
    }

    private void append(Lines line) {
        OtherFormats.refuse(line);
        try {
            parser.append(line.bytes(), line.start(), line.length(), batch);
            table.check(batch, batch.size() - 1);
        } catch (BadRecordException | WeirException e) {
            throw line.error(withoutSinkSettings(String.valueOf(e.getMessage())));
        }
        derivedPartitions.check(batch, batch.size() - 1, line);
        batchInputBytes += line.length();
    }

    private void writeBatch() {
        if (batch.size() > 0) {
            writer.write(batch);
        }
        batch.clear();
        batchInputBytes = 0;
    }
}
