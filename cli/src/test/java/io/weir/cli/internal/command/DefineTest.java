package io.weir.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefineTest {
    private Path warehouse;
    private Shell shell;

    @BeforeEach
    void openShell(@TempDir Path folder) {
        warehouse = folder.resolve("my lake");
        shell = Shell.in(warehouse);
    }

    @Test
    void describesWhatWasCreated() {
        shell.run(
                        "create",
                        "shop.orders",
                        "--columns=id BIGINT, day DATE, total DECIMAL(10,2)",
                        "--primary-key=day, ID",
                        "--partition-by=day",
                        "--option=bucket=2")
                .output();

        assertThat(shell.jsonl("describe", "shop.orders"))
                .hasLineCount(1)
                .contains(
                        "{\"name\":\"id\",\"type\":\"BIGINT NOT NULL\"}",
                        "\"primary_key\":[\"day\",\"id\"],\"partition_by\":[\"day\"]",
                        "\"bucket\":\"2\"",
                        "\"latest_snapshot\":null");

        shell.load("shop.orders", "{\"id\":1,\"day\":\"2026-03-01\"}\n{\"id\":1,\"day\":\"2026-03-02\"}")
                .output();
        assertThat(shell.run("describe", "shop.orders").output().replaceAll(" +", " "))
                .contains("total DECIMAL(10, 2)", "primary key day, id", "partitions 2", "stored rows 2");
    }

    @Test
    void everyFormOfTableNamesTheSameTable() {
        Shell bare = new Shell(Map.of());
        Path folder = warehouse.resolve("db.db/t");
        bare.run("create", folder.toString(), "--columns", "n INT").output();
        shell.load("db.t", "{\"n\":1}").output();
        Path relative = Path.of("").toAbsolutePath().relativize(folder);

        assertThat(bare.csv("scan", folder + "/"))
                .isEqualTo("n\n1\n")
                .isEqualTo(bare.csv("scan", relative.toString()))
                .isEqualTo(bare.csv("scan", folder.toUri().toString()))
                .isEqualTo(bare.csv("scan", "file:" + folder))
                .isEqualTo(bare.csv(
                        "scan", "db.t", "--warehouse", warehouse.toUri().toString()))
                .isEqualTo(Shell.in(folder).csv("scan", "db.t", "--warehouse", warehouse.toString()));
    }

    @Test
    void listsTablesByFullName() {
        shell.run("tables").assertEnded(1, "There is no warehouse folder");
        shell.run("create", "shop.orders", "--columns", "n INT").output();
        shell.run("create", "clicks", "--columns", "n INT").output();

        assertThat(shell.csv("tables")).isEqualTo("table\ndefault.clicks\nshop.orders\n");
    }

    @Test
    void aMissingOrExistingTableIsAFailure() {
        shell.run("create", "t", "--columns", "n INT").output();

        shell.run("create", "t", "--columns", "n INT").assertEnded(1, "exists");
        shell.run("scan", "db.nothing").assertEnded(1, "db.nothing");
        shell.run("scan", warehouse.toString()).assertEnded(1, "There is no table at " + warehouse);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            --primary-key=nope                  | 2 | There is no column 'nope'
            --partition-by=day(ts)              | 2 | transform such as day(ts)
            --option=bucket                     | 2 | Expected name=value
            --option=bucket=1 --option=bucket=2 | 2 | twice
            --option=buckett=1                  | 1 | buckett
            """)
    void aBadDefinitionCreatesNothing(String arguments, int status, String message) {
        shell.run(("create t --columns=ts\tTIMESTAMP " + arguments).split(" ")).assertEnded(status, message);

        assertThat(warehouse.resolve("default.db/t")).doesNotExist();
    }
}
