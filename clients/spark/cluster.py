#!/usr/bin/env python3
"""Runs the example on a standalone cluster of this host alone, and checks what it did.

Two executors share one gpujitd. All lives in a temporary folder, and listens only on 127.0.0.1.
"""

import argparse
import json
import os
import re
import secrets
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

PROJECT = Path(__file__).resolve().parent
SPARK_HOME = PROJECT / "target/spark"
HOST = "127.0.0.1"
EXECUTORS = 2
TASKS_PER_EXECUTOR = 2
PATIENCE_SECONDS = 600


def fail(message: str) -> NoReturn:
    sys.exit(f"spark: {message}")


@dataclass
class Program:
    process: subprocess.Popen[bytes]
    log: Path

    def wait_for(self, pattern: str) -> re.Match[str]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            has_ended = self.process.poll() is not None
            text = self.log.read_text(errors="replace")
            if found := re.search(pattern, text, re.MULTILINE):
                return found
            if has_ended or time.monotonic() > deadline:
                print(*text.splitlines()[-60:], sep="\n", file=sys.stderr)
                cause = "ended" if has_ended else f"took {PATIENCE_SECONDS} s"
                fail(f"the {self.log.stem} {cause} without printing '{pattern}'")
            time.sleep(0.2)


@contextmanager
def running(log: Path, command: list[str], environment: dict[str, str]) -> Iterator[Program]:
    """Runs a command in a process group of its own, and at the end stops all of that group."""
    print(f"spark: starting the {log.stem}", flush=True)
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            cwd=log.parent,
            env=environment,
            start_new_session=True,
        )
    try:
        yield Program(process, log)
    finally:
        # The driver and the daemon end with their input, and so also if this script is killed.
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=1)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def configure_spark(folder: Path, socket: Path) -> dict[str, str]:
    """Writes the settings of every part of Spark, and returns the environment that finds them."""
    settings = {
        "executorEnv.GPUJIT_SOCKET": socket,
        "executor.cores": TASKS_PER_EXECUTOR,
        "cores.max": EXECUTORS * TASKS_PER_EXECUTOR,
        # Otherwise the first executor to start might take every task.
        "scheduler.minRegisteredResourcesRatio": 1,
        "scheduler.maxRegisteredResourcesWaitingTime": f"{PATIENCE_SECONDS}s",
        "task.maxFailures": 1,
        "driver.host": HOST,
        # A Master runs whatever it is sent, and this host's other users can reach it.
        "authenticate": "true",
        "authenticate.secret": secrets.token_hex(),
        "master.rest.enabled": "false",
        "ui.enabled": "false",
        # That spares only the driver its web server. The others' ask for a key that nobody has.
        "ui.filters": "org.apache.spark.ui.JWSFilter",
        "org.apache.spark.ui.JWSFilter.param.secretKey": secrets.token_hex(),
    }
    lines = (f"spark.{name} {value}\n" for name, value in settings.items())
    (folder / "spark-defaults.conf").write_text("".join(lines))
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("SPARK_", "HADOOP_", "YARN_"))
    }
    return inherited | {
        "SPARK_HOME": str(SPARK_HOME),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_CONF_DIR": str(folder),
        "SPARK_LOCAL_DIRS": str(folder),
        "SPARK_WORKER_DIR": str(folder),
        "SPARK_LOCAL_IP": HOST,
        "SPARK_LOCAL_HOSTNAME": HOST,
        "JAVA_TOOL_OPTIONS": f'"-Djava.io.tmpdir={folder}" -XX:-UsePerfData',
    }


def spark_class(environment: dict[str, str], name: str, *arguments: str) -> list[str]:
    """Asks Spark's launcher for a command, as bin/spark-class does. Maven has no such scripts."""
    launcher = ["java", "-cp", f"{SPARK_HOME}/jars/*", "org.apache.spark.launcher.Main"]
    answer = subprocess.run(
        [*launcher, f"org.apache.spark.deploy.{name}", *arguments],
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    if answer.returncode != 0:
        fail(f"Spark's launcher failed: {answer.stderr}")
    return answer.stdout.partition("\0\n")[2].split("\0")[:-1]


def check(driver: Program, gpuctl: list[str]) -> None:
    verdict = driver.wait_for(r"^all (\d+) results equal the plain JVM's$")
    pattern = r"^process (\d+) finished (\d+) of \d+ items on \S+$"
    calls = list(re.finditer(pattern, verdict.string, re.MULTILINE))
    print("", *(call[0] for call in calls), verdict[0], sep="\n")
    print("\n$ gpuctl clients", flush=True)
    subprocess.run([*gpuctl, "clients"], check=True)

    on_device = sum(int(call[2]) for call in calls)
    if on_device != int(verdict[1]):
        fail(f"only {on_device} of {verdict[1]} items finished on the device")
    executors = sorted({int(call[1]) for call in calls})
    if len(executors) != EXECUTORS:
        fail(f"the tasks ran in the processes {executors}, not in {EXECUTORS} executors")
    clients = json.loads(subprocess.check_output([*gpuctl, "--json", "clients"]))["clients"]
    connected = sorted(client["pid"] for client in clients)
    if connected != executors:
        fail(f"the daemon's clients are {connected}, not one for each of the executors {executors}")
    counted = sum(client["work_items"] - client["deopts"] for client in clients)
    if counted != on_device:
        fail(f"the executors report {on_device} items on the device, and the daemon {counted}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with gpujit.jar and bin/gpujitd")
    build = parser.parse_args().build.resolve()
    job = PROJECT / "target/nearest-depot.jar"
    for needed in (build / "gpujit.jar", build / "bin/gpujitd", build / "bin/gpuctl", job):
        if not needed.exists():
            fail(f"there is no {needed}. `./dev spark` builds it")
    for ending in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gpujit-spark-")))
        socket = folder / "gpujit.sock"
        environment = configure_spark(folder, socket)

        def start(name: str, command: list[str]) -> Program:
            return stack.enter_context(running(folder / f"{name}.log", command, environment))

        daemon = [str(build / "bin/gpujitd"), f"--socket={socket}", "--exit-with-stdin"]
        start("daemon", daemon).wait_for("^ready$")

        any_ports = ["--host", HOST, "--port", "0", "--webui-port", "0"]
        master = start("Master", spark_class(environment, "master.Master", *any_ports))
        url = master.wait_for(r"Starting Spark master at (spark://\S+)\n")[1]
        room = ["--cores", str(EXECUTORS * TASKS_PER_EXECUTOR), "--memory", f"{EXECUTORS}g"]
        worker = start("Worker", spark_class(environment, "worker.Worker", *any_ports, *room, url))
        worker.wait_for("Successfully registered with master")

        submission = ["--master", url, "--jars", str(build / "gpujit.jar")]
        submission += ["--class", "example.NearestDepot", str(job), "--wait"]
        driver = start("driver", spark_class(environment, "SparkSubmit", *submission))
        check(driver, [str(build / "bin/gpuctl"), f"--socket={socket}"])
    print("\nspark: passed")


if __name__ == "__main__":
    main()
