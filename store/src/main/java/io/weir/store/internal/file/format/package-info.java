/** States what every format of data files offers, and holds what their readers share. */
@NullMarked
package io.weir.store.internal.file.format;

import org.jspecify.annotations.NullMarked;
