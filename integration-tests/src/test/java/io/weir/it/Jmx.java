package io.weir.it;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import io.weir.demo.stack.Loopback;
import io.weir.demo.stack.Worker;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** A worker's MBeans, as a monitoring tool sees them. Once in a worker's life. */
final class Jmx implements AutoCloseable {
    private static final String PREFIX = "com.sun.management.jmxremote.";

    private final JMXConnector connector;

    Jmx(Worker worker) throws IOException, AttachNotSupportedException {
        String port = Integer.toString(Loopback.freePort());
        Properties agent = new Properties();
        Map.of("host", Loopback.HOST, "port", port, "rmi.port", port, "authenticate", "false", "ssl", "false")
                .forEach((key, value) -> agent.put(PREFIX + key, value));
        VirtualMachine jvm = VirtualMachine.attach(Long.toString(worker.pid()));
        try {
            jvm.startManagementAgent(agent);
        } finally {
            jvm.detach();
        }
        connector = JMXConnectorFactory.connect(
                new JMXServiceURL("service:jmx:rmi:///jndi/rmi://%s:%s/jmxrmi".formatted(Loopback.HOST, port)));
    }

    int count(String pattern) {
        try {
            return connector
                    .getMBeanServerConnection()
                    .queryNames(new ObjectName(pattern), null)
                    .size();
        } catch (IOException | JMException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The sum of an attribute over all the beans that match a pattern. */
    long sum(String pattern, String attribute) {
        try {
            var beans = connector.getMBeanServerConnection();
            long sum = 0;
            for (ObjectName name : beans.queryNames(new ObjectName(pattern), null)) {
                sum += ((Number) beans.getAttribute(name, attribute)).longValue();
            }
            return sum;
        } catch (IOException | JMException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws IOException {
        connector.close();
    }
}
