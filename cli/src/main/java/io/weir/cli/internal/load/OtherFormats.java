package io.weir.cli.internal.load;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/** Recognises input that is not JSON Lines, so that it can be refused by name. */
final class OtherFormats {
    /** How many bytes of an input {@link #refuse} looks at. */
    static final int HEAD_BYTES = 8;

    private static final String CONVERT = "Convert it first.";
    private static final String UNPACK = "Unpack it first, or pipe it in and name the file '-'.";
    private static final String RECODE = "Convert it with iconv -f UTF-16 -t UTF-8.";

    /** The magic numbers are bytes, written as ISO 8859-1. */
    private static final List<Signature> BY_CONTENT = List.of(
            new Signature("PAR1", "Parquet", CONVERT),
            new Signature("ORC", "ORC", CONVERT),
            new Signature("Obj\1", "Avro", CONVERT),
            new Signature("\u001f\u008b", "gzip", UNPACK),
            new Signature("(\u00b5/\u00fd", "zstd", UNPACK),
            new Signature("BZh", "bzip2", UNPACK),
            new Signature("\u00fd7zXZ", "xz", UNPACK),
            new Signature("PK\3\4", "a zip archive", UNPACK),
            new Signature("\u00ff\u00fe", "UTF-16", RECODE),
            new Signature("\u00fe\u00ff", "UTF-16", RECODE),
            new Signature("{\0", "UTF-16", "Convert it with iconv -f UTF-16LE -t UTF-8."),
            new Signature("\0{", "UTF-16", "Convert it with iconv -f UTF-16BE -t UTF-8."));

    private static final List<Signature> BY_EXTENSION = List.of(
            new Signature(".csv", "CSV", CONVERT),
            new Signature(".tsv", "TSV", CONVERT),
            new Signature(".parquet", "Parquet", CONVERT));

    private record Signature(String mark, String format, String remedy) {
        LoadException refusal(String source) {
            return new LoadException(
                    source, "This is %s, and load reads only JSON Lines in UTF-8. %s".formatted(format, remedy));
        }
    }

    private OtherFormats() {}

    static void refuse(String source, byte[] head) {
        String content = new String(head, StandardCharsets.ISO_8859_1);
        for (Signature signature : BY_CONTENT) {
            if (content.startsWith(signature.mark())) {
                throw signature.refusal(source);
            }
        }
        for (Signature signature : BY_EXTENSION) {
            if (source.toLowerCase(Locale.ROOT).endsWith(signature.mark())) {
                throw signature.refusal(source);
            }
        }
    }

    /** Refuses a line that cannot be a whole JSON object. */
    static void refuse(Lines line) {
        byte first = line.bytes()[line.start()];
        if (first == '[' || (first == '{' && line.length() == 1)) {
            throw line.error("This is %s, and load reads only JSON Lines: one object on each line. Convert it with %s."
                    .formatted(
                            first == '[' ? "a JSON array" : "indented JSON", first == '[' ? "jq -c '.[]'" : "jq -c ."));
        }
        if (first != '{') {
            throw line.error("Expected a JSON object. Load reads only JSON Lines, not CSV or other text.");
        }
    }
}
