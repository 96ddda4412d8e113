/** Declares, parses and checks table options. */
@NullMarked
package io.weir.store.internal.option;

import org.jspecify.annotations.NullMarked;
