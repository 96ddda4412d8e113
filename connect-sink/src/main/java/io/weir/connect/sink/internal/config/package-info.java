/** Declares, parses and checks the sink's settings. */
@NullMarked
package io.weir.connect.sink.internal.config;

import org.jspecify.annotations.NullMarked;
