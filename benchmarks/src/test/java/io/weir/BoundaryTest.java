package io.weir;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import io.weir.store.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** This module is built last, so the classes of all others, and of their tests, are there to be checked. */
class BoundaryTest {
    private static final ArchRule NO_INTERNALS =
            noClasses().should().dependOnClassesThat().resideInAPackage("io.weir.store.internal..");

    @Test
    void noOtherModuleUsesTheInternalsOfTheStore() throws IOException {
        List<Path> folders;
        try (Stream<Path> modules = Files.list(Path.of(".."))) {
            folders = modules.filter(module -> !module.endsWith("store"))
                    .flatMap(module ->
                            Stream.of(module.resolve("target/classes"), module.resolve("target/test-classes")))
                    .filter(Files::isDirectory)
                    .toList();
        }

        NO_INTERNALS.check(new ClassFileImporter().importPaths(folders));
    }

    @Test
    void theRuleNoticesAUse() {
        assertThat(NO_INTERNALS
                        .evaluate(new ClassFileImporter().importClasses(Weir.class))
                        .hasViolation())
                .isTrue();
    }
}
