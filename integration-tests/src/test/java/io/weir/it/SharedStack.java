package io.weir.it;

import io.weir.demo.stack.Project;
import io.weir.demo.stack.Stack;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/**
 * Gives tests one {@link Stack} for the whole run, each time without connectors. A test that fails prints what the
 * worker logged meanwhile, and leaves the next test a new stack.
 */
final class SharedStack extends TypeBasedParameterResolver<Stack> implements BeforeEachCallback, AfterEachCallback {
    private static final Namespace NAMESPACE = Namespace.create(SharedStack.class);

    private int earlierLogLines;

    @Override
    public Stack resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return stack(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        earlierLogLines = stack(context).worker().log().size();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Stack stack = stack(context);
        if (context.getExecutionException().isEmpty()) {
            stack.worker().clear();
            return;
        }
        List<String> log = stack.worker().log();
        System.err.println("The worker's log during " + context.getDisplayName() + ":");
        log.subList(earlierLogLines, log.size()).forEach(System.err::println);
        context.getRoot().getStore(NAMESPACE).remove(Stack.class);
        stack.close();
    }

    private static Stack stack(ExtensionContext context) {
        return context.getRoot()
                .getStore(NAMESPACE)
                .computeIfAbsent(Stack.class, key -> new Stack(Project.locate()), Stack.class);
    }
}
