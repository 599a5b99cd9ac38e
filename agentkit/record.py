"""`python -m agentkit.record`, for contributors: update our recordings and notebooks."""

import sys

from agentkit.cli.recording.update import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
