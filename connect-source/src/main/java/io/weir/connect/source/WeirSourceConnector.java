package io.weir.connect.source;

import io.weir.connect.source.internal.config.Settings;
import io.weir.connect.source.internal.config.SourceConfig;
import io.weir.connect.source.internal.lane.OffsetChange;
import io.weir.connect.source.internal.task.Assignment;
import io.weir.connect.source.internal.task.Discovery;
import io.weir.connect.source.internal.task.WeirSourceTask;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ConnectorTransactionBoundaries;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.jspecify.annotations.Nullable;

/** Sends the changes of Weir and Paimon tables to Kafka. Needs Kafka Connect 3.6 or later. */
public final class WeirSourceConnector extends SourceConnector {
    private Map<String, String> properties = Map.of();
    private @Nullable Discovery discovery;

    @Override
    public String version() {
        return WeirSourceTask.pluginVersion();
    }

    @Override
    public ConfigDef config() {
        return Settings.definition();
    }

    @Override
    public Config validate(Map<String, String> connectorProperties) {
        return SourceConfig.validate(connectorProperties);
    }

    @Override
    public void start(Map<String, String> connectorProperties) {
        properties = new HashMap<>(connectorProperties);
        discovery = Discovery.start(SourceConfig.parse(connectorProperties), context());
    }

    @Override
    public Class<? extends Task> taskClass() {
        return WeirSourceTask.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        return Assignment.deal(properties, discovery == null ? List.of() : discovery.lanes(), maxTasks);
    }

    @Override
    public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> connectorProperties) {
        return ExactlyOnceSupport.SUPPORTED;
    }

    @Override
    public ConnectorTransactionBoundaries canDefineTransactionBoundaries(Map<String, String> connectorProperties) {
        return ConnectorTransactionBoundaries.SUPPORTED;
    }

    /** The tables hold positions too, so they have to follow a reset or a patch through Connect's REST API. */
    @Override
    public boolean alterOffsets(Map<String, String> connectorProperties, Map<Map<String, ?>, Map<String, ?>> offsets) {
        SourceConfig config = SourceConfig.parse(connectorProperties);
        try (Warehouse warehouse = config.openWarehouse()) {
            new OffsetChange(config, warehouse).apply(offsets);
            return true;
        } catch (WeirException e) {
            throw new ConnectException(e.getMessage(), e);
        }
    }

    @Override
    public void stop() {
        if (discovery != null) {
            discovery.close();
        }
    }
}
