/** Declares, parses and checks the source's settings. */
@NullMarked
package io.weir.connect.source.internal.config;

import org.jspecify.annotations.NullMarked;
