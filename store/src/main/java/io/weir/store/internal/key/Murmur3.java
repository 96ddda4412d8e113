package io.weir.store.internal.key;

/** MurmurHash3, x86 32-bit, over little-endian 64-bit words, with Paimon's seed. */
final class Murmur3 {
    static final int SEED = 42;

    private Murmur3() {}

    static int mix(int state, long word) {
        return mixInt(mixInt(state, (int) word), (int) (word >>> 32));
    }

    static int finish(int state, int length) {
        int hash = state ^ length;
        hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
        hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
        return hash ^ (hash >>> 16);
    }

    private static int mixInt(int state, int block) {
        int scrambled = Integer.rotateLeft(block * 0xcc9e2d51, 15) * 0x1b873593;
        return Integer.rotateLeft(state ^ scrambled, 13) * 5 + 0xe6546b64;
    }
}
