from types import SimpleNamespace

import pytest

from citewalk.cli.main import main


@pytest.fixture
def run(capfd, sample_db, monkeypatch):
    monkeypatch.setenv("CITEWALK_DB", sample_db)

    def command(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=stopped.value.code, out=out, err=err)

    return command
