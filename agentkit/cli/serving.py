"""`agentkit serve`."""

from argparse import Namespace
from contextlib import suppress

from agentkit.cli.running import ANSWERED
from agentkit.cli.tool_options import chosen_tools
from agentkit.cli.usage import UsageError, as_usage_error
from agentkit.toolsets import DEFAULT_TOOLS


def serve(arguments: Namespace) -> int:
    """Serve sessions over REST, with their events as a stream."""
    from agentkit.server.app import create_app, listen, server_for
    from agentkit.sessions import StoreError

    host, port = arguments.host, arguments.port
    try:
        with as_usage_error():
            tools = chosen_tools(arguments, DEFAULT_TOOLS)
            app = create_app(None, arguments.model, tools, arguments.allow_host, host)
            socket = listen(host, port)
    except StoreError as error:
        raise UsageError(str(error)) from None
    print(f"Serving at http://{host}:{port}. Try its routes at /docs.", flush=True)
    with suppress(KeyboardInterrupt):
        server_for(app).run([socket])
    return ANSWERED
