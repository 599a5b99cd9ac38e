"""Start the daemon, wait for it to load, and exit.

A Jupyter kernel ends all its descendant processes when it restarts. Once this intermediate
process has exited, the daemon is no longer one of them.

This file is run as a script and imports nothing from agentkit, so that it starts quickly.
"""

import subprocess
import sys
import time
from pathlib import Path


def main(address_file: str, *command: str) -> None:
    daemon = subprocess.Popen(command, stdin=sys.stdin, stdout=sys.stdout, stderr=sys.stderr)
    while not Path(address_file).exists():
        if daemon.poll() is not None:
            sys.exit(f"error: its process ended with code {daemon.returncode}")
        time.sleep(0.05)


if __name__ == "__main__":
    main(*sys.argv[1:])
