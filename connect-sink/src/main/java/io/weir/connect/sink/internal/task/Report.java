package io.weir.connect.sink.internal.task;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * A bad record on its way to Connect's reporter. It is sent from the task's thread, since some releases of Connect
 * share the reporter's state with the conversion of other records.
 */
record Report(SinkRecord record, Throwable error, CompletableFuture<Receipt> sent) {
    record Receipt(Future<Void> acknowledged) {}

    void sendTo(ErrantRecordReporter reporter) {
        try {
            sent.complete(new Receipt(reporter.report(record, error)));
        } catch (RuntimeException e) {
            sent.completeExceptionally(e);
        }
    }
}
