"""`python -m agentkit.record`, for contributors: bring all that ships up to date."""

import sys

from agentkit.cli.recording.update import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
