package io.weir.it;

import java.util.Map;

/** A row of a changelog, whose kind is {@code +I}, {@code -U}, {@code +U} or {@code -D}. */
record Change(String kind, Map<String, Object> row) {
    boolean retracts() {
        return kind.startsWith("-");
    }
}
