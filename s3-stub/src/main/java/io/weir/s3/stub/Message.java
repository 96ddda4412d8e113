package io.weir.s3.stub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An HTTP/1.1 request or reply as it was sent, so that its signature survives the proxy. */
final class Message {
    private final List<String> lines = new ArrayList<>();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();

    static Message readHead(InputStream in) throws IOException {
        Message message = new Message();
        for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
            message.lines.add(line);
        }
        return message;
    }

    static byte[] empty(int status) {
        return "HTTP/1.1 %s OK\r\nContent-Length: 0\r\n\r\n".formatted(status).getBytes(ISO_8859_1);
    }

    static byte[] error(int status, String code, String text) {
        String xml = "<Error><Code>%s</Code><Message>%s</Message></Error>".formatted(code, text);
        return "HTTP/1.1 %s Error\r\nContent-Type: application/xml\r\nContent-Length: %s\r\n\r\n%s"
                .formatted(status, xml.length(), xml)
                .getBytes(ISO_8859_1);
    }

    void readBody(InputStream in) throws IOException {
        if (header("Transfer-Encoding").isEmpty()) {
            body.writeBytes(in.readNBytes(
                    header("Content-Length").map(Integer::parseInt).orElse(0)));
            return;
        }
        int size;
        do {
            String line = readLine(in);
            size = Integer.parseInt(line, 16);
            body.writeBytes((line + "\r\n").getBytes(ISO_8859_1));
            body.writeBytes(in.readNBytes(size + 2));
        } while (size > 0);
    }

    /** A word of the first line. */
    String word(int index) {
        return lines.get(0).split(" ", -1)[index];
    }

    Optional<String> header(String name) {
        return lines.stream()
                .filter(line -> isHeader(line, name))
                .map(line -> line.substring(name.length() + 1).strip())
                .findFirst();
    }

    int bodySize() {
        return body.size();
    }

    byte[] bytes() {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        all.writeBytes((String.join("\r\n", lines) + "\r\n\r\n").getBytes(ISO_8859_1));
        all.writeBytes(body.toByteArray());
        return all.toByteArray();
    }

    private static boolean isHeader(String line, String name) {
        return line.regionMatches(true, 0, name + ":", 0, name.length() + 1);
    }

    private static String readLine(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0) {
                throw new EOFException();
            }
            line.append((char) c);
        }
        return line.toString().strip();
    }
}
