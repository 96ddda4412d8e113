package io.weir.cli.internal.print;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.data.Field;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormatTest {
    @Test
    void tableAlignsNumbersRightAndCountsWideCharactersTwice() throws IOException {
        assertThat(print(Format.TABLE, "city STRING, n INT", row("東京", 7), row(null, 1000), row("NULL", null)))
                .isEqualTo("""
                        city       n
                        ------  ----
                        東京       7
                        NULL    1000
                        "NULL"  NULL
                        """);
    }

    @Test
    void tableEscapesControlCodesInNamesValuesAndNestedValues() throws IOException {
        String printed = print(
                Format.TABLE, "`a\033b` STRING, list ARRAY<STRING>", row("\033[2J\r\n\u202e", List.of("\u009b\177")));

        assertThat(printed).contains("a\\u001bb", "\\u001b[2J\\r\\n\\u202e", "[\"\\u009b\\u007f\"]");
        assertThat(printed).matches("[ -~\n]*").hasLineCount(3);
    }

    @Test
    void tablePrintsALongValueWholeWithoutWideningOtherRows() throws IOException {
        List<String> lines = print(Format.TABLE, "s STRING, n INT", row("x".repeat(5000), 1), row("y", 2))
                .lines()
                .toList();

        assertThat(lines.get(2)).isEqualTo("x".repeat(5000) + "  1");
        assertThat(lines.get(3)).hasSizeLessThan(80);
    }

    @ParameterizedTest
    @EnumSource
    void rowsLeaveBeforeThePrinterIsClosed(Format format) throws IOException {
        StringWriter out = new StringWriter();
        RowPrinter printer = format.printer(Field.parseAll("n INT"), out);
        for (int i = 0; i < 10_000; i++) {
            printer.print(List.of(i));
        }

        assertThat(out.toString().lines().count()).isGreaterThan(9_000);
    }

    @Test
    void csvTellsNullFromEmptyAndQuotesWhatNeedsIt() throws IOException {
        assertThat(print(
                        Format.CSV,
                        "`a,b` STRING, c STRING",
                        row(null, ""),
                        row("say \"hi\"", "two\nlines"),
                        row(" padded", "=1+1")))
                .isEqualTo("\"a,b\",c\n,\"\"\n\"say \"\"hi\"\"\",\"two\nlines\"\n\" padded\",=1+1\n");
    }

    @Test
    void spreadsheetCsvDefusesTextButNotNumbers() throws IOException {
        StringWriter out = new StringWriter();
        try (RowPrinter printer = Format.spreadsheetPrinter(Field.parseAll("`@s` STRING, n INT"), out)) {
            printer.print(row("=1+1", -5));
        }

        assertThat(out).hasToString("'@s,n\n'=1+1,-5\n");
    }

    @Test
    void jsonKeepsEveryDigit() throws IOException {
        assertThat(print(
                        Format.JSONL,
                        "i BIGINT, d DECIMAL(38, 20), f FLOAT, x DOUBLE, nan DOUBLE, inf FLOAT",
                        row(9007199254740993L, new BigDecimal("1E-20"), 0.1f, 2e23, Double.NaN, -1 / 0f)))
                .isEqualTo("{\"i\":9007199254740993,\"d\":0.00000000000000000001,\"f\":0.1,\"x\":2.0E23,"
                        + "\"nan\":\"NaN\",\"inf\":\"-Infinity\"}\n");
    }

    @Test
    void timesAlwaysShowSecondsAndBytesAreBase64() throws IOException {
        assertThat(print(
                        Format.CSV,
                        "t TIME, ts TIMESTAMP(9), at TIMESTAMP_LTZ, b BYTES",
                        row(LocalTime.NOON, LocalDateTime.of(2026, 3, 1, 10, 0, 0, 1), Instant.EPOCH, new byte[] {-1, 0
                        })))
                .endsWith("\n12:00:00,2026-03-01T10:00:00.000000001,1970-01-01T00:00:00Z,/wA=\n");
    }

    @Test
    void nestedValuesAreJson() throws IOException {
        assertThat(print(
                        Format.JSONL,
                        "r ROW<tags ARRAY<STRING>, m MAP<INT, BOOLEAN>>",
                        row(row(row("é", null), Map.of(7, true))),
                        row((Object) null)))
                .isEqualTo("{\"r\":{\"tags\":[\"é\",null],\"m\":{\"7\":true}}}\n{\"r\":null}\n");
    }

    private static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    private static String print(Format format, String columns, List<?>... rows) throws IOException {
        StringWriter out = new StringWriter();
        try (RowPrinter printer = format.printer(Field.parseAll(columns), out)) {
            for (List<?> row : rows) {
                printer.print(row);
            }
        }
        return out.toString();
    }
}
