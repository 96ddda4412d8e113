package io.weir.it;

import static java.util.stream.Collectors.joining;

import io.weir.demo.stack.Database;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;

/**
 * A table in PostgreSQL that changes at random. It makes only changes that the log of changes can carry: no column is
 * renamed, or added with a default for the rows that exist.
 */
final class RandomTable {
    private static final int DISTINCT_KEYS = 40;

    private final Database database;
    private final Random random;
    private final String name;
    private final Map<String, SqlType> types = new LinkedHashMap<>();
    private final List<String> key = new ArrayList<>();
    private final List<String> others = new ArrayList<>();
    private final List<List<String>> keys = new ArrayList<>();
    private int columnsAdded;

    RandomTable(Database database, Random random, String name, List<SqlType> keyTypes, List<SqlType> otherTypes) {
        this.database = database;
        this.random = random;
        this.name = name;
        otherTypes.forEach(type -> others.add(newColumn(type)));
        keyTypes.forEach(type -> key.add(newColumn(type)));
        database.execute("CREATE TABLE %s (%s, PRIMARY KEY (%s))"
                .formatted(name, each(columns(), column -> column + " " + type(column)), String.join(", ", key)));
        while (keys.size() < DISTINCT_KEYS) {
            keys.add(newKey());
        }
    }

    String name() {
        return name;
    }

    List<String> columns() {
        return List.copyOf(types.keySet());
    }

    /** Inserts, updates or deletes a row, or changes its key. */
    void changeRow() {
        switch (random.nextInt(10)) {
            case 0, 1, 2 -> upsert();
            case 3 -> database.execute("DELETE FROM %s WHERE %s".formatted(name, matches(pick(keys))));
            case 4 -> changeKey();
            default -> update();
        }
    }

    /** Alters the table, and then writes a row, as only a row carries the new shape. */
    void alter() {
        String column = pick(others);
        switch (random.nextInt(6)) {
            case 0, 1 -> addColumn();
            case 2 ->
                alterTable("ALTER %s SET DEFAULT %s"
                        .formatted(column, literal(column, types.get(column).value(random))));
            case 3 -> dropColumn();
            default -> widenColumn();
        }
        upsert();
    }

    private void upsert() {
        List<String> row = pick(keys);
        database.execute("INSERT INTO %s (%s, %s) VALUES (%s, %s) ON CONFLICT (%2$s) DO UPDATE SET %s"
                .formatted(
                        name,
                        String.join(", ", key),
                        String.join(", ", others),
                        keyLiterals(row),
                        each(others, this::randomLiteral),
                        each(others, column -> column + " = excluded." + column)));
    }

    private void update() {
        List<String> changed =
                List.of(pick(others), pick(others)).stream().distinct().toList();
        database.execute("UPDATE %s SET %s WHERE %s"
                .formatted(name, each(changed, column -> column + " = " + randomLiteral(column)), matches(pick(keys))));
    }

    private void changeKey() {
        List<String> to = pick(keys);
        database.execute("UPDATE %s SET (%s) = ROW(%s) WHERE %s AND NOT EXISTS (SELECT FROM %1$s WHERE %s)"
                .formatted(name, String.join(", ", key), keyLiterals(to), matches(pick(keys)), matches(to)));
    }

    private void addColumn() {
        String column = newColumn(pick(List.of(SqlType.values())));
        others.add(column);
        alterTable("ADD " + column + " " + type(column));
    }

    private void dropColumn() {
        // The first columns are the ones that a table is there for.
        if (others.size() > 4) {
            String column = others.remove(random.nextInt(4, others.size()));
            types.remove(column);
            alterTable("DROP " + column);
        }
    }

    private void widenColumn() {
        List<String> narrow = columns().stream()
                .filter(column -> types.get(column).wider().isPresent())
                .toList();
        if (!narrow.isEmpty()) {
            String column = pick(narrow);
            types.put(column, types.get(column).wider().orElseThrow());
            alterTable("ALTER " + column + " TYPE " + type(column));
            if (key.contains(column)) {
                keys.add(newKey());
            }
        }
    }

    private void alterTable(String action) {
        database.execute("ALTER TABLE " + name + " " + action);
    }

    private String newColumn(SqlType type) {
        String column = "c" + ++columnsAdded;
        types.put(column, type);
        return column;
    }

    private List<String> newKey() {
        return key.stream().map(column -> types.get(column).value(random)).toList();
    }

    private String matches(List<String> row) {
        return "(%s) = (%s)".formatted(String.join(", ", key), keyLiterals(row));
    }

    private String keyLiterals(List<String> row) {
        return each(key, column -> literal(column, row.get(key.indexOf(column))));
    }

    private String randomLiteral(String column) {
        return random.nextInt(5) == 0
                ? "NULL"
                : literal(column, types.get(column).value(random));
    }

    private String literal(String column, String value) {
        return "'" + value.replace("'", "''") + "'::" + type(column);
    }

    private String type(String column) {
        return types.get(column).sql();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String each(List<String> columns, UnaryOperator<String> sql) {
        return columns.stream().map(sql).collect(joining(", "));
    }
}
