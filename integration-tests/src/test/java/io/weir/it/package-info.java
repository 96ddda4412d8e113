/** Tests the plugin folder on a real Connect worker, with Paimon as the reader. */
@NullMarked
package io.weir.it;

import org.jspecify.annotations.NullMarked;
