package gpujit.internal;

import java.nio.file.Path;
import java.time.Duration;

/** A client's choices. Null, or 0 registers, leaves one to its default. */
public record Settings(Path socket, String device, Duration timeout, int maxRegisters) {
    /** Returns these settings, with the environment's where there is none. */
    public Settings withEnvironment() {
        String namedSocket = variable("GPUJIT_SOCKET");
        return new Settings(socket == null && namedSocket != null ? Path.of(namedSocket) : socket,
                device == null ? variable("GPUJIT_DEVICE") : device, timeout,
                maxRegisters == 0 ? registersFromEnvironment() : maxRegisters);
    }

    private static int registersFromEnvironment() {
        String text = variable("GPUJIT_MAX_REGISTERS");
        if (text != null && !text.matches("[0-9]{1,9}")) {
            throw new IllegalArgumentException("GPUJIT_MAX_REGISTERS must be a whole number, not \"" + text + "\"");
        }
        return text == null ? 0 : Integer.parseInt(text);
    }

    private static String variable(String name) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? null : value;
    }
}
