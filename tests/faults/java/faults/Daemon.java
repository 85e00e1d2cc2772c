package faults;

import gpujit.Gpu;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A gpujitd in a folder of its own, under faults.c. This stands in for the service manager that restarts it. */
final class Daemon {
    private final Path build;
    private final Path folder;
    private final Board board;
    private final List<Long> supervisors = new ArrayList<>();
    private final StringBuffer log = new StringBuffer();
    private Process supervisor;
    /** Copies the output that all the daemon's processes share, and so ends when the last of them has. */
    private Process witness;

    Daemon(Path build, Path folder) throws IOException {
        this.build = build;
        this.folder = folder;
        board = new Board(folder.resolve("board"));
        Files.createDirectory(folder.resolve("kernels"), PosixFilePermissions.asFileAttribute(
                PosixFilePermissions.fromString("rwx------")));
        Files.writeString(folder.resolve("gpujitd.yaml"), "devices: [cpu]\n");
    }

    Board board() {
        return board;
    }

    Path socket() {
        return folder.resolve("gpujit.sock");
    }

    String log() {
        return log.toString();
    }

    Gpu connect() {
        return Gpu.builder().socket(socket()).device("cpu").connect();
    }

    ProcessHandle supervisor() {
        return supervisor.toHandle();
    }

    List<ProcessHandle> workers() {
        return supervisor.children().toList();
    }

    /** Starts it unless it is serving. Returns false if it gave up. */
    boolean revive() throws Exception {
        if (supervisor != null && answers()) {
            return true;
        }
        stop();
        log.setLength(0);
        ProcessBuilder daemon = new ProcessBuilder(build.resolve("bin/gpujitd").toString(), "--exit-with-stdin",
                "--socket", socket().toString(), "--cache-dir", folder.toString(),
                "--config", folder.resolve("gpujitd.yaml").toString()).redirectErrorStream(true);
        daemon.environment().put("LD_PRELOAD", build.resolve("tests/faults/libgpujit_faults.so").toString());
        daemon.environment().put("GPUJIT_FAULT_BOARD", board.file().toString());
        List<Process> pipeline = ProcessBuilder.startPipeline(List.of(daemon, new ProcessBuilder("cat")));
        supervisor = pipeline.get(0);
        witness = pipeline.get(1);
        supervisors.add(supervisor.pid());
        CompletableFuture<Boolean> isReady = new CompletableFuture<>();
        BufferedReader output = witness.inputReader();
        new Thread(() -> listen(output, isReady)).start();
        return isReady.get();
    }

    /** Returns once none of its processes is left. */
    void stop() throws Exception {
        if (supervisor != null) {
            supervisor.getOutputStream().close();
            supervisor.waitFor();
            witness.waitFor();
            supervisor = null;
        }
    }

    /** Returns once it has a worker for each of so many clients and at most a spare, and no shared file has a name. */
    void awaitRest(int clients) throws Exception {
        Checks.await(() -> workers().size() <= clients + 1 && sharedFiles().isEmpty());
        supervisors.subList(0, supervisors.size() - 1).clear();
    }

    /** Returns the named files of this supervisor and of those before it. */
    List<Path> sharedFiles() throws IOException {
        List<Path> found = new ArrayList<>();
        for (long pid : supervisors) {
            String pattern = "gpujit-*-" + pid + "-*";
            try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of("/dev/shm"), pattern)) {
                files.forEach(found::add);
            }
        }
        return found;
    }

    List<Path> cacheFiles() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("kernels"))) {
            return files.toList();
        }
    }

    void clearCache() throws IOException {
        for (Path file : cacheFiles()) {
            Files.deleteIfExists(file);
        }
    }

    /** Asks for its status, which a supervisor that is dying cannot give. */
    private boolean answers() {
        byte[] request = {(byte) 0x94, 0, 1, (byte) 0xA6, 's', 't', 'a', 't', 'u', 's', (byte) 0x90};
        try (SocketChannel control = SocketChannel.open(UnixDomainSocketAddress.of(socket() + ".control"))) {
            control.write(ByteBuffer.wrap(request));
            return control.read(ByteBuffer.allocate(1)) > 0;
        } catch (IOException gone) {
            return false;
        }
    }

    private void listen(BufferedReader output, CompletableFuture<Boolean> isReady) {
        try (output) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.equals("ready")) {
                    isReady.complete(true);
                } else {
                    log.delete(0, Math.max(0, log.length() - 4000)).append(line).append('\n');
                }
            }
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        } finally {
            isReady.complete(false);
        }
    }
}
