package io.weir.demo.stack;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Addresses that only this machine can reach. */
final class Loopback {
    static final String HOST = "127.0.0.1";

    // A port looks free until its server has started, so the system may offer it again.
    private static final Set<Integer> HANDED_OUT = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    /** The address with which a server lets the system choose its port. */
    static InetSocketAddress anyPort() throws IOException {
        return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
    }

    static int freePort() {
        while (true) {
            try (ServerSocket socket = new ServerSocket()) {
                socket.bind(anyPort());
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
