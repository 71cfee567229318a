"""What can be checked of docker/ without an engine."""

import shlex
import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
SERVICES = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"]


def test_ports_are_on_loopback():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}


def test_a_password_is_required():
    assert SERVICES["neo4j"]["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
    assert SERVICES["citewalk"]["environment"]["NEO4J_PASSWORD"].startswith("${NEO4J_PASSWORD:?")


def test_the_image_is_the_neo4j_version_that_the_tests_run():
    version = SERVICES["neo4j"]["image"].removeprefix("neo4j:")
    assert f"<version>{version}</version>" in (ROOT / "tools" / "neo4j-pom.xml").read_text()


def test_the_dockerfile_copies_what_the_build_needs():
    lines = (ROOT / SERVICES["citewalk"]["build"]["dockerfile"]).read_text().splitlines()
    copied = {name for line in lines if line.startswith("COPY") for name in shlex.split(line)[1:-1]}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert copied == {"pyproject.toml", "constraints.txt", "src", project["readme"], *project["license-files"]}
    assert {f"!{name}" for name in copied} <= set((ROOT / "docker" / "Dockerfile.dockerignore").read_text().split())
