package io.weir.store.internal.meta;

import static io.weir.store.internal.FakeTable.options;
import static io.weir.store.internal.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.weir.store.api.WeirException;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.Schema;
import io.weir.store.internal.Vectors;
import io.weir.store.internal.key.BinaryRowCodec;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PartitionsTest {
    static Stream<JsonNode> partitions() {
        return Vectors.section("partitions");
    }

    @ParameterizedTest
    @MethodSource("partitions")
    void namesFoldersAsPaimonDoes(JsonNode vector) {
        Column value = Vectors.column(vector.get("type").asText(), vector.get("value"));

        assertThat(folder(value)).isEqualTo(vector.get("legacyDir").asText());
        if (value.type().kind() == DataType.Kind.TIMESTAMP_LTZ) {
            assertRefused(
                    WeirException.Kind.UNSUPPORTED, "time zone", () -> folder(value, "partition.legacy-name=false"));
        } else {
            assertThat(folder(value, "partition.legacy-name=false"))
                    .isEqualTo(vector.get("castDir").asText());
        }
    }

    @Test
    void refusesANameThatNoFileSystemTakes() {
        assertThat(folder(Vectors.column("STRING", new TextNode("x".repeat(253)))))
                .hasSize(255);
        assertRefused(
                WeirException.Kind.INVALID,
                "partition column 'p'",
                () -> folder(Vectors.column("STRING", new TextNode("/".repeat(85)))));
    }

    private static String folder(Column value, String... options) {
        List<Field> fields = List.of(Field.of("p", value.type()));
        TableSchema schema = TableSchema.define(new Schema(fields, List.of(), List.of("p")), options(options));
        return new Partitions(schema).folder(BinaryRowCodec.of(fields).encode(new Column[] {value}, 0));
    }
}
