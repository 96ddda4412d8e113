/** Measures working memory, and hands it from one piece of work to the next. */
@NullMarked
package io.weir.store.internal.memory;

import org.jspecify.annotations.NullMarked;
