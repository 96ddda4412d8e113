/** Shows Weir's main job on real servers, and checks the result. */
@NullMarked
package io.weir.demo;

import org.jspecify.annotations.NullMarked;
