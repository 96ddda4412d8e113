package io.weir.benchmarks;

import java.util.Locale;

/** What real sink tasks are measured on. The table starts empty, with eight buckets and the lookup producer. */
enum SinkWorkload {
    TASKS(Shape.ORDER, "deduplicate"),
    TASKS_CLICKS(Shape.CLICK, "first-row");

    static final int SLOTS = 8;
    static final int COMMITS = 10;

    private static final int ORDERS = 500_000;

    private final Shape shape;
    private final String mergeEngine;

    SinkWorkload(Shape shape, String mergeEngine) {
        this.shape = shape;
        this.mergeEngine = mergeEngine;
    }

    Shape shape() {
        return shape;
    }

    String mergeEngine() {
        return mergeEngine;
    }

    boolean keepsFirstRow() {
        return this == TASKS_CLICKS;
    }

    Events events(double scale) {
        return this == TASKS ? Events.orderChanges((int) (ORDERS * scale), false) : Events.hotClicks();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
