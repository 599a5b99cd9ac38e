"""Start the daemon, wait for it to load, and exit.

A Jupyter kernel ends all its descendant processes when it restarts. Once this intermediate
process has exited, the daemon is no longer one of them.
"""

import subprocess
import sys
import time
from pathlib import Path

from agentkit.models.local.server_files import ServerFiles


def main(folder: str, *options: str) -> None:
    command = [sys.executable, "-m", "agentkit.models.local.daemon", folder, *options]
    daemon = subprocess.Popen(command, stdin=sys.stdin, stdout=sys.stdout, stderr=sys.stderr)
    while not ServerFiles(Path(folder)).address.exists():
        if daemon.poll() is not None:
            sys.exit(f"error: its process ended with code {daemon.returncode}")
        time.sleep(0.05)


if __name__ == "__main__":
    main(*sys.argv[1:])
