/**
 * Encodes columns as Parquet files, laid out as Paimon does, and decodes them.
 *
 * <p>Pages are encoded here. Headers, footers and page indexes are parquet-java's format structures, used directly
 * because its file reader needs Hadoop and holds a whole row group in memory.
 */
@NullMarked
package io.weir.store.internal.file.parquet;

import org.jspecify.annotations.NullMarked;
