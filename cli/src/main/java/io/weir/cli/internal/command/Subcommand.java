package io.weir.cli.internal.command;

import java.io.IOException;

/** A subcommand whose fields hold its parsed arguments. */
interface Subcommand {
    /**
     * Does the work.
     *
     * @throws IOException only if the output cannot be written
     */
    void run(Context context) throws IOException;
}
