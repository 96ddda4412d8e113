/** Declares and checks settings, in the same way for both connectors. */
@NullMarked
package io.weir.schema.internal.settings;

import org.jspecify.annotations.NullMarked;
