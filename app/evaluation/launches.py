"""The time and memory that a new process takes to give its first reply."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from attrs import frozen

# Each is given the catalog and one more path.
OURS = "from shopwalker import Agent; agent = Agent(sys.argv[1], sys.argv[2] or None)"
SEMANTIC = (
    "from shopwalker import Agent, Config; config = Config.load(sys.argv[2]) if sys.argv[2] else Config();"
    " agent = Agent(sys.argv[1], config.changed({'semantic.enabled': True, 'strict': True}))"
)
STARTER = "import runpy; agent = runpy.run_path(sys.argv[2])['Starter'](sys.argv[1])"
# The process then waits, so that its memory can be read.
_FIRST_REPLY = """
agent.reset("probe", {})
agent.respond("probe", "I need black leather boots under $80", 1, 10)
print(flush=True)
sys.stdin.read()
"""
_GLANCE = 0.1  # seconds between readings of the memory


@frozen
class Launch:
    """`megabytes` is the peak of the process and its children together, or 0 where it cannot be read."""

    seconds: float
    megabytes: float


def first_reply(start: str, rows: Path, path: str, cache: str) -> Launch:
    command = [sys.executable, "-P", "-c", f"import sys; {start}{_FIRST_REPLY}", str(rows), path]
    environment, pipe = os.environ | {"SHOPWALKER_CACHE": cache}, subprocess.PIPE
    started, peak = time.perf_counter(), 0
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as child,
        ThreadPoolExecutor() as pool,
    ):
        assert child.stdout
        replied = pool.submit(child.stdout.readline)
        while wait([replied], _GLANCE).not_done:
            peak = max(peak, sum(_status(pid, "VmRSS") for pid in (child.pid, *_children(child.pid))))
        seconds, peak = time.perf_counter() - started, max(peak, _status(child.pid, "VmHWM"))
        child.communicate()
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return Launch(seconds, peak * 1024 / 1e6)


def _children(pid: int) -> list[int]:
    later = (int(path.name) for path in Path("/proc").glob("[0-9]*") if int(path.name) > pid)
    return [other for other in later if _status(other, "PPid") == pid]


def _status(pid: int, name: str) -> int:
    """One of the figures that Linux gives of a process. Memory is in kibibytes."""
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
        return sum(int(line.split()[1]) for line in lines if line.startswith(name))
    return 0
