package io.weir.demo;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns a signal to end the JVM into an interrupt of the creating thread, which has until {@link #close} to tidy up. */
final class CtrlC implements AutoCloseable {
    private static final int GRACE_SECONDS = 30;

    private final Thread owner = Thread.currentThread();
    private final CountDownLatch pressed = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);

    CtrlC() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stopOwner));
    }

    /** Waits a moment for the signal, since a terminal sends it to the servers too, and they may fail first. */
    boolean wasPressed() {
        return opens(pressed, 1) || pressed.getCount() == 0;
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void stopOwner() {
        pressed.countDown();
        if (closed.getCount() > 0) {
            owner.interrupt();
            System.out.println(
                    opens(closed, GRACE_SECONDS) ? "\nStopped." : "\nStopped before all files were deleted.");
        }
    }

    private static boolean opens(CountDownLatch latch, int seconds) {
        try {
            return latch.await(seconds, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
