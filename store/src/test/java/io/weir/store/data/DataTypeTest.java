package io.weir.store.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.weir.store.testing.PaimonValues;
import io.weir.store.testing.Types;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataTypeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            integer                            | INT
            Bool not null                      | BOOLEAN NOT NULL
            double precision NULL              | DOUBLE
            numeric                            | DECIMAL(10, 0)
            decimal( 7 )                       | DECIMAL(7, 0)
            DECIMAL(38,38)                     | DECIMAL(38, 38)
            varchar                            | STRING
            VARCHAR(2147483647)                | STRING
            varbinary(3)                       | VARBINARY(3)
            char                               | CHAR(1)
            time                               | TIME(0)
            timestamp without time zone        | TIMESTAMP(6)
            timestamptz(3)                     | TIMESTAMP(3) WITH LOCAL TIME ZONE
            map<text,array<int not null>>      | MAP<STRING, ARRAY<INT NOT NULL>>
            struct(a int, "b c" real) not null | ROW<a INT, `b c` FLOAT> NOT NULL
            """)
    void otherSpellingsMeanTheSameType(String spelling, String canonical) {
        assertThat(DataType.parse(spelling)).hasToString(canonical).isEqualTo(DataType.parse(canonical));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                       | Expected a type at the end.
            BIGNIT                   | at 'BIGNIT'
            INT NOT                  | Expected the end at 'NOT'.
            INT UNSIGNED             | Expected the end at 'UNSIGNED'.
            TIMESTAMP WITH TIME ZONE | at 'WITH TIME ZONE'
            ARRAY<INT                | Expected '>' at the end.
            ARRAY(INT>               | Expected ')' at '>'.
            MAP<INT>                 | Expected ',' at '>'.
            ROW<>                    | Expected a column name
            ROW<`a INT>              | Expected a closing `
            DECIMAL(39, 0)           | DECIMAL precision must be from 1 to 38, not 39.
            DECIMAL(5, 6)            | DECIMAL scale must be from 0 to 5, not 6.
            TIMESTAMP(10)            | TIMESTAMP precision must be from 0 to 9, not 10.
            VARCHAR(0)               | VARCHAR length must be from 1
            VARCHAR(-1)              | Expected a number at '-1)'.
            """)
    void aWrongTypeSaysWhatWasExpectedAndWhere(String text, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DataType.parse(text))
                .withMessageContaining(message);
    }

    @Test
    void endlessNestingIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DataType.parse("ARRAY<".repeat(100_000)))
                .withMessageContaining("levels of nesting");
    }

    @Test
    void anyTypeReadsBackFromItsOwnTextAndFromPaimons() {
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            DataType type = Types.random(random, 4);
            assertThat(DataType.parse(type.toString())).isEqualTo(type).hasSameHashCodeAs(type);
            assertThat(DataType.parse(PaimonValues.type(type).asSQLString())).isEqualTo(type);
        }
    }

    @Test
    void differentTypesAreNotEqual() {
        assertThat(Types.SCALARS).doesNotHaveDuplicates();
        assertThat(DataType.INT).isNotEqualTo(DataType.INT.notNull());
        assertThat(DataType.parse("ROW<a INT>")).isNotEqualTo(DataType.parse("ROW<b INT>"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "unit price", "a`b", "a,b", "größe", "not", "\"", "a.b"})
    void anyNameReadsBackFromItsDeclaration(String name) {
        Field field = Field.of(name, DataType.INT);

        assertThat(Field.parseAll(field + ", " + field)).containsExactly(field, field);
    }

    @Test
    void aSchemaSelectsColumnsByExactName() {
        Schema schema = Schema.parse("a INT, b STRING");

        assertThat(schema.select(List.of("b", "a"))).isEqualTo(Field.parseAll("b STRING, a INT"));
        assertThat(schema.indexOf("A")).isEqualTo(-1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> schema.field("c"))
                .withMessage("There is no column 'c'. The columns are [a, b].");
    }
}
