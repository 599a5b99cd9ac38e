"""The export of a run's spans to an OTLP receiver, through the official SDK."""

import json
import os
import time
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from agentkit.core import Phrase
from agentkit.host.environment import temporary_environment
from agentkit.host.keys import hide_keys
from agentkit.host.network import is_this_computer
from agentkit.run import Run
from agentkit.settings import same_host
from agentkit.traces.spans import Span, spans_of

TIMEOUT_SECONDS = 10
MAX_SPANS_PER_REQUEST = 100
_OTLP = "OTEL_EXPORTER_OTLP"


class TraceError(ValueError):
    """The trace was not sent. The message says why."""


def otlp_address(url: str) -> str:
    """Return the address that spans are posted to, or raise TraceError if they cannot be sent.

    Call this before a long run, so that the run is not made in vain.
    """
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise TraceError(
            Phrase("An OTLP address begins with http:// or https://, as in http://localhost:4318.")
        )
    # find_spec raises for a module whose parent is missing, so the parent is looked up first.
    if not all(map(find_spec, ["opentelemetry", "opentelemetry.sdk", "opentelemetry.exporter"])):
        raise TraceError(
            Phrase("OpenTelemetry is an optional extra. Use `uv run --extra otlp agentkit`.")
        )
    return url if parts.path.strip("/") else parts._replace(path="/v1/traces").geturl()


def send_trace(run: Run, url: str, with_content: bool = False) -> int:
    """Send the run so far, and return the number of spans.

    Prompts, replies, arguments and results are sent only if `with_content` is true.
    """
    address = otlp_address(url)
    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor, SpanExportResult
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    # The spans are collected first, because a processor would not tell us whether they arrived.
    collector = InMemorySpanExporter()
    resource = Resource({"service.name": "agentkit"}).merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(collector))
    root = spans_of(run)
    _record(provider.get_tracer("agentkit"), root, None, time.time() - root.seconds, with_content)

    spans = collector.get_finished_spans()
    exporter = _exporter_to(address)
    try:
        for start in range(0, len(spans), MAX_SPANS_PER_REQUEST):
            batch = spans[start : start + MAX_SPANS_PER_REQUEST]
            if exporter.export(batch) != SpanExportResult.SUCCESS:
                host = urlsplit(address).netloc.rpartition("@")[2]  # without any password
                raise TraceError(
                    Phrase(
                        "{host} did not accept the trace. Does it serve OTLP over HTTP?", host=host
                    )
                )
    finally:
        exporter.shutdown()
    return len(spans)


def _exporter_to(address: str) -> Any:
    import requests
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

    session = requests.Session()
    session.trust_env = not is_this_computer(address)  # otherwise even loopback goes to a proxy
    # The headers in the environment usually hold a key, which is only for the endpoint set there.
    configured_endpoint = os.environ.get(f"{_OTLP}_TRACES_ENDPOINT") or os.environ.get(
        f"{_OTLP}_ENDPOINT"
    )
    withheld = {}
    if configured_endpoint and not same_host(configured_endpoint, address):
        withheld = {f"{_OTLP}_HEADERS": "", f"{_OTLP}_TRACES_HEADERS": ""}
    with temporary_environment(withheld):
        return OTLPSpanExporter(address, timeout=TIMEOUT_SECONDS, session=session)


def _record(tracer: Any, span: Span, parent: Any, run_start: float, with_content: bool) -> None:
    """Record this span and its children with the SDK's tracer."""
    from opentelemetry.context import Context
    from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context

    attributes = {name: value for name, value in span.attributes.items() if value is not None}
    if with_content:
        for name, value in span.content.items():
            if value is not None:
                attributes[name] = _as_attribute(value)
    if span.error:
        attributes["error.type"] = span.error
    sdk_span = tracer.start_span(
        hide_keys(span.name),
        set_span_in_context(parent) if parent else Context(),
        SpanKind.CLIENT if span.name.startswith("chat") else SpanKind.INTERNAL,
        hide_keys(attributes),
        start_time=int((run_start + span.start) * 1e9),
    )
    if span.error:
        sdk_span.set_status(StatusCode.ERROR)
    for child in span.children:
        _record(tracer, child, sdk_span, run_start, with_content)
    sdk_span.end(int((run_start + span.start + span.seconds) * 1e9))


def _as_attribute(value: object) -> str:
    """Return a value as text, since an attribute cannot be nested and must be valid UTF-8."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode("utf-8", "replace").decode()
