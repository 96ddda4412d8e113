package io.weir.demo.stack;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Addresses that only this machine can reach. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    // A port looks free until its server has started, so the system may offer it again.
    private static final Set<Integer> HANDED_OUT = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    public static int freePort() {
        while (true) {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                if (HANDED_OUT.add(socket.getLocalPort())) {
                    return socket.getLocalPort();
                }
            } catch (IOException e) {
                throw new StackException("Cannot listen on " + HOST, e);
            }
        }
    }

    /** A free {@code host:port}. */
    static String freeAddress() {
        return HOST + ":" + freePort();
    }
}
