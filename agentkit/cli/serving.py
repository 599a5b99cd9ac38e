"""`agentkit serve`: serve sessions over REST, with their events as a stream."""

from argparse import Namespace
from contextlib import suppress

from agentkit.cli.running import ANSWERED
from agentkit.cli.tool_options import chosen_tools
from agentkit.cli.usage import UsageError, as_usage_error, print_result
from agentkit.core import Phrase
from agentkit.core.phrase import message_of
from agentkit.toolsets import DEFAULT_TOOLS


def serve(arguments: Namespace) -> int:
    from agentkit.server.app import create_app, listen, server_for
    from agentkit.sessions import StoreError

    host, port = arguments.host, arguments.port
    try:
        with as_usage_error():
            tools = chosen_tools(arguments, DEFAULT_TOOLS)
            app = create_app(None, arguments.model, tools, arguments.allow_host, host)
            socket = listen(host, port)
    except StoreError as error:
        raise UsageError(message_of(error)) from None
    print_result(Phrase("Serving at {url}. Try its routes at /docs.", url=f"http://{host}:{port}"))
    with suppress(KeyboardInterrupt):
        server_for(app).run([socket])
    return ANSWERED
