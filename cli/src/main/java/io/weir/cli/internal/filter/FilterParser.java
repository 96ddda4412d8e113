package io.weir.cli.internal.filter;

import io.weir.cli.internal.filter.Operand.ColumnRef;
import io.weir.cli.internal.filter.Operand.Literal;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a condition by recursive descent. OR binds least, then AND, then NOT. */
final class FilterParser {
    private static final int MAX_DEPTH = 100;
    private static final Set<String> LITERAL_PREFIXES = Set.of("DATE", "TIME", "TIMESTAMP");

    private final Tokens tokens;
    private final Schema schema;
    private final List<String> columns;
    private int depth;

    FilterParser(String text, Schema schema, List<String> shown) {
        this.tokens = new Tokens(text);
        this.schema = schema;
        this.columns = new ArrayList<>(shown);
    }

    RowFilter parse() {
        Condition condition = disjunction();
        if (!tokens.atEnd()) {
            throw tokens.expected("AND, OR or the end");
        }
        return new RowFilter(condition, columns);
    }

    private Condition disjunction() {
        List<Condition> parts = new ArrayList<>();
        do {
            parts.add(conjunction());
        } while (tokens.acceptKeyword("OR"));
        return Condition.any(parts);
    }

    private Condition conjunction() {
        List<Condition> parts = new ArrayList<>();
        do {
            parts.add(factor());
        } while (tokens.acceptKeyword("AND"));
        return Condition.all(parts);
    }

    private Condition factor() {
        if (++depth > MAX_DEPTH) {
            throw tokens.expected("at most " + MAX_DEPTH + " levels of nesting");
        }
        Condition condition;
        if (tokens.acceptKeyword("NOT")) {
            condition = factor().negated();
        } else if (tokens.accept("(")) {
            condition = disjunction();
            tokens.expect(")");
        } else {
            condition = predicate(operand());
        }
        depth--;
        return condition;
    }

    private Condition predicate(Operand left) {
        for (Comparison comparison : Comparison.values()) {
            if (comparison.acceptFrom(tokens)) {
                return comparison.of(left, operand());
            }
        }
        if (tokens.acceptKeyword("IS")) {
            return restOfIsNull(requireColumn(left, "IS NULL"));
        }
        boolean not = tokens.acceptKeyword("NOT");
        Condition membership = membership(left);
        if (membership != null) {
            return not ? membership.negated() : membership;
        }
        if (!not && left instanceof ColumnRef column && column.field().type().kind() == DataType.Kind.BOOLEAN) {
            return Comparison.EQUAL.of(column, new Literal("true"));
        }
        throw tokens.expected(not ? "IN, BETWEEN or LIKE" : "a comparison, IN, BETWEEN, LIKE or IS NULL");
    }

    private @Nullable Condition membership(Operand left) {
        if (tokens.acceptKeyword("IN")) {
            return restOfIn(left);
        }
        if (tokens.acceptKeyword("BETWEEN")) {
            return restOfBetween(left);
        }
        return tokens.acceptKeyword("LIKE") ? restOfLike(requireColumn(left, "LIKE")) : null;
    }

    private Condition restOfIsNull(ColumnRef column) {
        boolean not = tokens.acceptKeyword("NOT");
        tokens.expectKeyword("NULL");
        return (rows, row) -> Truth.of(rows.column(column.index()).isNull(row) != not);
    }

    private Condition restOfIn(Operand left) {
        List<Condition> choices = new ArrayList<>();
        tokens.expect("(");
        do {
            choices.add(Comparison.EQUAL.of(left, operand()));
        } while (tokens.accept(","));
        tokens.expect(")");
        return Condition.any(choices);
    }

    private Condition restOfBetween(Operand left) {
        Condition lower = Comparison.AT_LEAST.of(left, operand());
        tokens.expectKeyword("AND");
        return Condition.all(List.of(lower, Comparison.AT_MOST.of(left, operand())));
    }

    private Condition restOfLike(ColumnRef column) {
        if (Domain.of(column.field()) != Domain.TEXT) {
            throw new IllegalArgumentException("LIKE needs a text column, not %s.".formatted(column.field()));
        }
        String written = tokens.string();
        if (written == null) {
            throw tokens.expected("a pattern in single quotes");
        }
        LikePattern pattern = new LikePattern(written, tokens.acceptKeyword("ESCAPE") ? escapeCharacter() : "");
        return (rows, row) ->
                column.get(rows, row) instanceof String text ? Truth.of(pattern.matches(text)) : Truth.UNKNOWN;
    }

    private String escapeCharacter() {
        String escape = tokens.string();
        if (escape == null || escape.codePointCount(0, escape.length()) != 1) {
            throw new IllegalArgumentException("ESCAPE takes one character in single quotes.");
        }
        return escape;
    }

    private Operand operand() {
        String string = tokens.string();
        String constant = string != null ? string : tokens.number();
        if (constant != null) {
            return new Literal(constant);
        }
        String quoted = tokens.quotedName();
        return quoted != null ? column(quoted) : wordOperand();
    }

    private Operand wordOperand() {
        String word = tokens.word();
        if (word == null) {
            throw tokens.expected("a column or a value");
        }
        String keyword = word.toUpperCase(Locale.ROOT);
        String prefixed = LITERAL_PREFIXES.contains(keyword) ? tokens.string() : null;
        if (prefixed != null) {
            return new Literal(prefixed);
        }
        return switch (keyword) {
            case "NULL" -> new Literal(null);
            case "TRUE", "FALSE" -> new Literal(word.toLowerCase(Locale.ROOT));
            default -> column(word);
        };
    }

    private ColumnRef column(String name) {
        Field field;
        try {
            field = Names.resolve(schema, name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + " Text goes in single quotes.", e);
        }
        if (!columns.contains(field.name())) {
            columns.add(field.name());
        }
        return new ColumnRef(field, columns.indexOf(field.name()));
    }

    private static ColumnRef requireColumn(Operand operand, String test) {
        if (operand instanceof ColumnRef column) {
            return column;
        }
        throw new IllegalArgumentException(test + " must follow a column.");
    }
}
