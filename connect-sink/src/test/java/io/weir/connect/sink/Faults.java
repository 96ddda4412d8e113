package io.weir.connect.sink;

import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes a storage fail, before or after a request takes effect. */
final class Faults {
    private static final Set<String> NO_REQUEST = Set.of("location", "close", "toString", "hashCode", "equals");

    private final AtomicInteger injected = new AtomicInteger();
    private volatile Rule rule = request -> false;

    /** @param done whether it has taken effect */
    record Request(String method, String path, boolean done) {
        boolean createsSnapshot() {
            return method.equals("putIfAbsent") && path.contains("/snapshot/");
        }
    }

    /** Called from any thread. May also block, to stall the request. */
    interface Rule {
        boolean fails(Request request) throws InterruptedException;
    }

    void when(Rule newRule) {
        rule = newRule;
    }

    void heal() {
        when(request -> false);
    }

    int injected() {
        return injected.get();
    }

    Storage wrap(Storage storage) {
        return wrap(Storage.class, storage, "");
    }

    private <T> T wrap(Class<T> type, Object target, String file) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (NO_REQUEST.contains(method.getName())) {
                        return call(target, method, arguments);
                    }
                    String path = arguments != null && arguments[0] instanceof String named ? named : file;
                    inject(new Request(method.getName(), path, false));
                    Object result = call(target, method, arguments);
                    if (result instanceof Storage.Input || result instanceof Storage.Output) {
                        return wrap(method.getReturnType(), result, path);
                    }
                    inject(new Request(method.getName(), path, true));
                    return result;
                }));
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private void inject(Request request) {
        try {
            if (!rule.fails(request)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        injected.incrementAndGet();
        throw new WeirException(WeirException.Kind.UNAVAILABLE, "Injected: " + request + ".");
    }
}
