"""The manual's examples run, and its lists are whole."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import citewalk

DOCS = Path(__file__).parents[1] / "docs"
EXAMPLES = {
    f"{page.name}-{index}": example
    for page in sorted(DOCS.glob("*.md"))
    for index, example in enumerate(
        re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    )
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_runs(name, sample_db, tmp_path, monkeypatch):
    language, code = EXAMPLES[name]
    (tmp_path / "demo-graph").symlink_to(sample_db)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    program = ["sh", "-e"] if language == "sh" else [sys.executable]
    expected = "all-papers" if name.startswith("evaluation") else "FIZ"
    assert expected in subprocess.check_output([*program, "-c", code], cwd=tmp_path, text=True)


@pytest.mark.parametrize(("page", "names"), [("cypher.md", citewalk.named_queries()), ("models.md", citewalk.MODELS)])
def test_lists_are_whole(page, names):
    assert set(names) <= set(re.findall(r"`([\w-]+)`", (DOCS / page).read_text()))
