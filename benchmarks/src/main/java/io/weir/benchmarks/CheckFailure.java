package io.weir.benchmarks;

/** A run that failed or ended on the wrong result, so that its figures mean nothing. */
final class CheckFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    CheckFailure(String message) {
        super(message);
    }
}
