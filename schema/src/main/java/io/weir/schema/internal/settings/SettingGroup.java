package io.weir.schema.internal.settings;

import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigDef.Validator;
import org.apache.kafka.common.config.ConfigDef.Width;
import org.jspecify.annotations.Nullable;

/** Adds settings to a definition under one heading, in the order of the calls. */
public record SettingGroup(ConfigDef definition, String name, Importance importance) {
    public void text(String key, String fallback, String doc) {
        define(key, ConfigDef.Type.STRING, fallback, null, doc);
    }

    public void limit(String key, int fallback, String doc) {
        define(key, ConfigDef.Type.INT, fallback, Range.atLeast(1), doc);
    }

    public void define(
            String key, ConfigDef.Type type, @Nullable Object fallback, @Nullable Validator validator, String doc) {
        int order = definition.names().size();
        definition.define(key, type, fallback, validator, importance, doc, name, order, Width.NONE, key);
    }
}
