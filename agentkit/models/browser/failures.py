"""Explain why a browser got no response from a provider.

A browser reports a refusal under CORS, a wrong address and a lost network in the same way.
"""

from importlib import import_module
from urllib.parse import urlsplit

from agentkit.core import Phrase, join_phrases
from agentkit.host.network import is_this_computer

PROBE_MILLISECONDS = 4000
OTHER_WAYS = Phrase(
    "Choose a provider that allows browsers, or install agentkit and use `agentkit lab`, which "
    "has no such limit."
)


def explain_no_response(url: str, host: str) -> Phrase:
    js = import_module("js")
    if is_this_computer(url):
        return _explain_local_server(url, host, js.location.origin)
    if js.location.origin.startswith("https:") and urlsplit(url).scheme == "http":
        return Phrase(
            "This site uses https://, so the browser does not let it call an http:// address such "
            "as {host}. Give an address that begins with https://.",
            host=host,
        )
    is_there = _is_there(url) if js.navigator.onLine else False
    if is_there is False:
        return Phrase(
            "Nothing answers at {host}: check OPENAI_BASE_URL and your network.", host=host
        )
    if is_there:
        cause = Phrase(
            "{host} is there, but it does not accept this call from a web page (its CORS rules "
            "refuse it). Some providers answer like this to a wrong key or path, so check those.",
            host=host,
        )
    else:
        cause = Phrase(
            "The browser got no reply from {host}. Check your network, your key and "
            "OPENAI_BASE_URL. If they are right, this provider does not accept calls from a web "
            "page (its CORS rules refuse them).",
            host=host,
        )
    return join_phrases([cause, OTHER_WAYS])


def _explain_local_server(url: str, host: str, origin: str) -> Phrase:
    if _is_there(url) is False:
        return Phrase(
            "Nothing answers at {host}. Start that server, and allow this page to reach your "
            "computer if the browser asks. Some browsers never allow that.",
            host=host,
        )
    return Phrase(
        "The browser got no reply from {host}. That server must be running, and must accept calls "
        "from this site (CORS). For Ollama, set OLLAMA_ORIGINS={origin} and start it again. In LM "
        "Studio, turn on CORS.",
        host=host,
        origin=origin,
    )


def _is_there(url: str) -> bool | None:
    """Say whether any server answers at this host, or return None if Python cannot find out here.

    CORS does not apply to a request whose response is never read. This one carries no key.
    """
    js, ffi = import_module("js"), import_module("pyodide.ffi")
    if not ffi.can_run_sync():
        return None
    probe = js.fetch(
        js.URL.new(url).origin,
        method="HEAD",
        mode="no-cors",
        cache="no-store",
        credentials="omit",
        referrerPolicy="no-referrer",
        signal=js.AbortSignal.timeout(PROBE_MILLISECONDS),
    )
    try:
        ffi.run_sync(probe)
    except ffi.JsException:
        return False
    return True
