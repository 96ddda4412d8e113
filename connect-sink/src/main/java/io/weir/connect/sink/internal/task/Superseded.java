package io.weir.connect.sink.internal.task;

/** Unwinds the writer's thread once its epoch has ended. */
final class Superseded extends RuntimeException {
    private static final long serialVersionUID = 1;

    Superseded() {
        super("The task was rebalanced, rewound or stopped.", null, false, false);
    }
}
