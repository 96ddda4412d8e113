package io.weir.store.internal.file;

/** A dynamic bucket's hash index: the big-endian 32-bit hashes of its keys. */
public record IndexFile(String name, long size, long hashes) {}
