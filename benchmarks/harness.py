"""What the benchmarks share: timing, peers in environments of their own, peak memory and the results table.

A benchmark is a script, run as `python benchmarks/NAME.py [--quick]`, that does `from harness import ...`.
This file needs only the standard library to load, so a peer's script may import it too.
"""

import hashlib
import json
import os
import platform
import subprocess
import sys
import time
from pathlib import Path

QUICK = "--quick" in sys.argv


def best_of(job, repeats=3):
    """The least seconds that `job()` takes, and what it returns."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def peer_python(requirements):
    """The interpreter of an environment with these pinned requirements, which is made on first use."""
    from platformdirs import user_cache_path

    name = hashlib.sha256(repr((sys.version_info[:2], sorted(requirements))).encode()).hexdigest()[:12]
    folder = user_cache_path("symbolic-models") / "peers" / name
    python, installed = folder / "bin" / "python", folder / "installed"
    if not installed.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True, stdout=sys.stderr)
        installed.write_text("\n".join(requirements))
    return python


def run_script(script, *arguments, python=sys.executable, timeout=None):
    """Run Python source in a new process. Returns the JSON on the last line that it prints, or None at the timeout."""
    command = [python, "-c", script, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    try:
        done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=timeout, env=environment)
    except subprocess.TimeoutExpired:
        return None
    return json.loads(done.stdout.splitlines()[-1])


def peak_memory():
    """The most bytes that this process has held. To measure one job, give it a process with `run_script`."""
    return _status("VmHWM")


def memory_in_use():
    return _status("VmRSS")


def _status(key):
    """From Linux. `getrusage` will not do, as a process inherits its parent's peak."""
    fields = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields[key].split()[0]) * 1024


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    chip = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())
    return f"{chip}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def print_table(title, header, rows):
    """A Markdown table, ready for the manual."""
    cells = [[f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    print(f"{title} ({machine()})\n")
    for row in cells:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)), "|")
    print()
