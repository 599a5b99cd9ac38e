"""Whether this Python runs in a browser, where it can start no thread, process or server."""

import sys

IN_BROWSER = sys.platform == "emscripten"
