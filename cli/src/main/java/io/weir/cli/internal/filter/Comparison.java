package io.weir.cli.internal.filter;

import io.weir.store.data.Field;

/** The comparison operators. One whose symbol starts another's comes after it. */
enum Comparison {
    EQUAL("==", "="),
    NOT_EQUAL("<>", "!="),
    AT_MOST("<="),
    AT_LEAST(">="),
    LESS("<"),
    GREATER(">");

    private final String symbol;
    private final String synonym;

    Comparison(String symbol) {
        this(symbol, symbol);
    }

    Comparison(String symbol, String synonym) {
        this.symbol = symbol;
        this.synonym = synonym;
    }

    boolean acceptFrom(Tokens tokens) {
        return tokens.accept(symbol) || tokens.accept(synonym);
    }

    Condition of(Operand left, Operand right) {
        Field column = columnAmong(left, right);
        Domain domain = Domain.of(column);
        Operand.Source lefts = left.against(column);
        Operand.Source rights = right.against(column);
        return (rows, row) -> {
            Object a = lefts.get(rows, row);
            Object b = rights.get(rows, row);
            return a == null || b == null ? Truth.UNKNOWN : Truth.of(holds(domain.compare(a, b)));
        };
    }

    private boolean holds(int order) {
        return switch (this) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case AT_MOST -> order <= 0;
            case AT_LEAST -> order >= 0;
            case LESS -> order < 0;
            case GREATER -> order > 0;
        };
    }

    private static Field columnAmong(Operand left, Operand right) {
        if (left instanceof Operand.ColumnRef column) {
            return column.field();
        }
        if (right instanceof Operand.ColumnRef column) {
            return column.field();
        }
        throw new IllegalArgumentException("One side of a comparison must be a column. "
                + "Single quotes make text; write an unusual column name in backticks.");
    }
}
