package io.weir.store.data;

/** What a row says about its key. */
public enum RowKind {
    INSERT("+I", 0),
    UPDATE_BEFORE("-U", 1),
    UPDATE_AFTER("+U", 2),
    DELETE("-D", 3);

    private static final RowKind[] BY_CODE = values();

    private final String symbol;
    private final byte code;

    RowKind(String symbol, int code) {
        this.symbol = symbol;
        this.code = (byte) code;
    }

    public static RowKind ofCode(int code) {
        return BY_CODE[code];
    }

    public static RowKind ofSymbol(String symbol) {
        for (RowKind kind : BY_CODE) {
            if (kind.symbol.equalsIgnoreCase(symbol)) {
                return kind;
            }
        }
        throw new IllegalArgumentException("A row kind is one of +I, -U, +U and -D.");
    }

    public String symbol() {
        return symbol;
    }

    /** The number that stands for this kind in data files. */
    public byte code() {
        return code;
    }

    /** Whether the row takes its key's value away. */
    public boolean retracts() {
        return this == UPDATE_BEFORE || this == DELETE;
    }
}
