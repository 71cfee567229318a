"""Run Neo4j Community from Maven's jars, with Bolt on loopback and a password. Needs Java 17 or 21."""

import argparse
import fcntl
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import neo4j

POM = Path(__file__).with_name("neo4j-pom.xml").resolve()
FOLDER = POM.parent.parent / ".neo4j"
JARS = FOLDER / "lib"
SECONDS_TO_START = 180


class ServerError(Exception):
    pass


def missing_programs() -> list[str]:
    return [program for program in ("java", "mvn") if shutil.which(program) is None]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running(home: Path, port: int, password: str) -> Iterator[str]:
    """Start a server with its data in `home`, give its address, and stop it. A home keeps its first password."""
    if missing := missing_programs():
        raise ServerError(f"Neo4j needs Java 17 and Maven; install {' and '.join(missing)}")
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise ServerError(f"port {port} is in use; stop what listens there, or choose another with --port") from None
    FOLDER.mkdir(exist_ok=True)
    with (FOLDER / "lib.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # each process of a test run starts its own server
        _fetch_jars()
    _configure(home, port, password)
    log = home / "console.log"
    command = [
        *_java("org.neo4j.server.CommunityEntryPoint"),
        f"--home-dir={home}",
        f"--config-dir={home / 'conf'}",
    ]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            address = f"bolt://127.0.0.1:{port}"
            _wait_until_ready(server, address, password, home)
            yield address
        finally:
            server.terminate()


def _java(main_class: str) -> list[str]:
    return ["java", "-Xmx2g", "-cp", f"{JARS}/*", main_class]


def _fetch_jars() -> None:
    fetched_for = JARS / POM.name
    if fetched_for.exists() and fetched_for.read_bytes() == POM.read_bytes():
        return
    print("Fetching Neo4j with Maven (120 MB, once)...", file=sys.stderr)
    shutil.rmtree(JARS, ignore_errors=True)
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
    _run(["mvn", "--batch-mode", "--quiet", "--file", str(POM), goal, f"-DoutputDirectory={JARS}"])
    shutil.copy(POM, fetched_for)


def _configure(home: Path, port: int, password: str) -> None:
    (home / "conf").mkdir(parents=True, exist_ok=True)
    settings = {
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.listen_address": f"127.0.0.1:{port}",
        "server.bolt.advertised_address": f"127.0.0.1:{port}",
        "server.http.enabled": "false",
        "server.memory.pagecache.size": "512m",
        "dbms.security.auth_enabled": "true",
        "dbms.usage_report.enabled": "false",
    }
    (home / "conf" / "neo4j.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    if not (home / "data" / "databases").exists():
        command = [*_java("org.neo4j.cli.AdminTool"), "dbms", "set-initial-password", "--", password]
        _run(command, NEO4J_HOME=str(home), NEO4J_CONF=str(home / "conf"))


def _run(command: list[str], **variables: str) -> None:
    done = subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True)
    if done.returncode:
        raise ServerError(f"{command[0]} failed: {(done.stdout + done.stderr)[-2000:]}")


def _wait_until_ready(server: "subprocess.Popen[bytes]", address: str, password: str, home: Path) -> None:
    deadline = time.monotonic() + SECONDS_TO_START
    with neo4j.GraphDatabase.driver(address, auth=("neo4j", password)) as driver:
        while server.poll() is None and time.monotonic() < deadline:
            try:
                with driver.session() as session:
                    session.run("RETURN 1").consume()
                return
            except neo4j.exceptions.AuthError:
                raise ServerError(f"{home} was made with another password; set NEO4J_PASSWORD to it") from None
            except (neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError):
                time.sleep(0.3)
    raise ServerError(f"Neo4j did not start; see console.log and logs/ in {home}")


def _password() -> tuple[str, str]:
    """The user's password or a stored random one, and a shell command that sets it."""
    if given := os.environ.get("NEO4J_PASSWORD"):
        return given, "export NEO4J_PASSWORD=...   # as it is set here"
    file = FOLDER / "password"
    if not file.exists():
        file.touch(mode=0o600)
        file.write_text(secrets.token_hex(16))
    return file.read_text(), f'export NEO4J_PASSWORD="$(cat "{file}")"'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=7687)
    port = parser.parse_args().port
    FOLDER.mkdir(mode=0o700, exist_ok=True)
    password, set_password = _password()
    try:
        with suppress(KeyboardInterrupt), running(FOLDER / "home", port, password) as address:
            print(f"Neo4j is running; Ctrl-C stops it. In another shell:\n\n    {set_password}")
            print(f"    export CITEWALK_DB={address}", flush=True)
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            signal.pause()
    except ServerError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
