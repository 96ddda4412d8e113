/** Serves S3 on loopback, well or badly, for tests. */
@NullMarked
package io.weir.s3.stub;

import org.jspecify.annotations.NullMarked;
