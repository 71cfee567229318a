import signal
import subprocess
import sys
import time

import pytest

WAITS = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
import polars
from citewalk.ingest.sources import STANDARD_INPUT, listed
with listed(STANDARD_INPUT) as listing:
    print(flush=True)
    with listing.files[0].opened():
        pass
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_a_wait_on_standard_input():
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", WAITS], stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdout.readline()
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        process.wait(10)
        assert b"KeyboardInterrupt" in process.stderr.read()
