package io.weir.store;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.weir.store.api.Env;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class ArchitectureTest {
    private static final String DATA = "io.weir.store.data";
    private static final String API = "io.weir.store.api";
    private static final JavaClasses STORE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.weir.store");

    /** Each internal package, lowest first, and what it may use besides {@code data} and {@code api}. */
    static final List<String> LAYERS = List.of(
            "fs",
            "option",
            "key",
            "filter",
            "work",
            "memory",
            "file: memory filter key option",
            "merge: memory key option",
            "meta: key option merge file",
            "read: filter key option file merge meta",
            "iceberg: key option file meta read",
            "commit: iceberg key option file meta",
            "lookup: work memory filter key option file merge meta read",
            "inbox: key option file merge meta read commit",
            "route: filter key option file merge meta read lookup",
            "lsm: key option file merge meta read lookup",
            "maintain: iceberg key option file meta commit lsm",
            "write: work memory key option file merge meta read commit lookup inbox route lsm maintain",
            "history: filter key option file merge meta read lookup route",
            "inspect: filter key option file merge meta read commit route history",
            "system: filter key option file merge meta read route history",
            "table: work iceberg filter key option file merge meta read commit lookup inbox route lsm write maintain system history inspect");

    private static final Pattern AMBIENT = Pattern.compile(String.join(
            "|",
            "java\\.lang\\.System\\.(currentTimeMillis|nanoTime)\\(.*",
            "java\\.time\\.\\w+\\.now\\(\\)",
            "java\\.time\\.(Clock|InstantSource)\\.system.*",
            "java\\.time\\.ZoneId\\.systemDefault.*",
            "java\\.lang\\.Thread\\.sleep.*",
            "java\\.lang\\.(Strict)?Math\\.random.*",
            "java\\.util\\.UUID\\.randomUUID.*",
            "java\\.util\\.(Splittable)?Random\\.<init>\\(\\)",
            "java\\.util\\.concurrent\\.ThreadLocalRandom\\..*",
            "java\\.security\\.SecureRandom\\..*"));

    @ParameterizedTest
    @FieldSource("LAYERS")
    void anInternalPackageUsesOnlyLowerOnes(String layer) {
        List<String> allowed = new ArrayList<>(List.of(DATA, API));
        for (String name : layer.split(":? ")) {
            allowed.add(internal(name));
        }
        noClasses()
                .that()
                .resideInAPackage(internal(name(layer)))
                .should()
                .dependOnClassesThat(
                        resideInAPackage("io.weir..").and(not(resideInAnyPackage(allowed.toArray(String[]::new)))))
                .check(STORE);
    }

    @Test
    void everyPackageHasALayer() {
        List<String> packages = new ArrayList<>(List.of("io.weir.store", DATA, API));
        LAYERS.forEach(layer -> packages.add(internal(name(layer))));

        classes().should().resideInAnyPackage(packages.toArray(String[]::new)).check(STORE);
    }

    @Test
    void thePublicPackagesNeedOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage(DATA)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(DATA, "java..", "org.jspecify..")
                .check(STORE);
        classes()
                .that()
                .resideInAPackage(API)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(API, DATA, "java..", "org.jspecify..")
                .check(STORE);
    }

    @Test
    void weirIsTheOnlyOtherPublicClassAndShowsNothingInternal() {
        assertThat(STORE.getPackage("io.weir.store").getClasses())
                .extracting(JavaClass::getSimpleName)
                .containsOnly("Weir", "package-info");
        assertThat(List.of(Weir.class.getMethods()).toString()).doesNotContain(".internal.");
    }

    /** Storage is injected whole, so it may name its temporary files as it likes. */
    @Test
    void timeAndRandomnessComeOnlyFromEnv() {
        DescribedPredicate<JavaAccess<?>> ambient = DescribedPredicate.describe(
                "the system's clock or randomness is used",
                access -> AMBIENT.matcher(access.getTarget().getFullName()).matches());

        noClasses()
                .that()
                .doNotBelongToAnyOf(Env.class)
                .and()
                .resideOutsideOfPackage(internal("fs"))
                .should()
                .accessTargetWhere(ambient)
                .check(STORE);
        assertThat(STORE.get(Env.class).getAccessesFromSelf()).anyMatch(ambient);
    }

    @Test
    void theEngineKnowsNothingOfKafkaOrPaimon() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "org.apache.paimon..")
                .check(STORE);
    }

    private static String name(String layer) {
        return layer.split(":")[0];
    }

    private static String internal(String name) {
        return "io.weir.store.internal." + name + "..";
    }
}
