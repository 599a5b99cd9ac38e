"""Send a run's spans to an OTLP receiver, through the official SDK."""

import os
import time
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from agentkit.host.environment import temporary_environment
from agentkit.host.keys import hide_keys
from agentkit.host.network import is_this_computer
from agentkit.run import Run
from agentkit.settings import same_host
from agentkit.traces.spans import Span, as_attribute, spans_of

TIMEOUT_SECONDS = 10
MAX_SPANS_PER_REQUEST = 100
_OTLP = "OTEL_EXPORTER_OTLP"


class TraceError(ValueError):
    """The trace was not sent. The message says why."""


def checked_address(url: str) -> str:
    """Raises TraceError now, so that a long run is not made in vain."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise TraceError(
            "An OTLP address begins with http:// or https://, as http://localhost:4318."
        )
    if not (find_spec("opentelemetry.sdk") and find_spec("opentelemetry.exporter")):
        raise TraceError("OpenTelemetry is an extra: use `uv run --extra otlp agentkit`.")
    return url if parts.path.strip("/") else parts._replace(path="/v1/traces").geturl()


def send_trace(run: Run, url: str, with_content: bool = False) -> int:
    """Send the run so far, and give the number of spans. Prompts and results go only if asked."""
    address = checked_address(url)
    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor, SpanExportResult
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    # Gathered first, since a processor would hide from us whether they arrived.
    resource = Resource({"service.name": "agentkit"}).merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(gathered := InMemorySpanExporter()))
    root = spans_of(run)
    _record(provider.get_tracer("agentkit"), root, None, time.time() - root.seconds, with_content)

    spans, exporter = gathered.get_finished_spans(), _exporter_to(address)
    try:
        for start in range(0, len(spans), MAX_SPANS_PER_REQUEST):
            if (
                exporter.export(spans[start : start + MAX_SPANS_PER_REQUEST])
                != SpanExportResult.SUCCESS
            ):
                host = urlsplit(address).netloc.rpartition("@")[2]
                raise TraceError(f"{host} did not take the trace. Does it serve OTLP over HTTP?")
    finally:
        exporter.shutdown()
    return len(spans)


def _exporter_to(address: str) -> Any:
    import requests
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

    session = requests.Session()
    session.trust_env = not is_this_computer(address)  # a proxy would capture even loopback
    # The headers in the environment usually hold a key, which is meant for the endpoint there.
    configured_endpoint = os.environ.get(f"{_OTLP}_TRACES_ENDPOINT") or os.environ.get(
        f"{_OTLP}_ENDPOINT"
    )
    withheld = {}
    if configured_endpoint and not same_host(configured_endpoint, address):
        withheld = {f"{_OTLP}_HEADERS": "", f"{_OTLP}_TRACES_HEADERS": ""}
    with temporary_environment(withheld):
        return OTLPSpanExporter(address, timeout=TIMEOUT_SECONDS, session=session)


def _record(tracer: Any, span: Span, parent: Any, began: float, with_content: bool) -> None:
    from opentelemetry.context import Context
    from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context

    content = {
        k: as_attribute(v) for k, v in span.content.items() if with_content and v is not None
    }
    attributes = span.attributes | content | {"error.type": span.error or None}
    opened = tracer.start_span(
        hide_keys(span.name),
        set_span_in_context(parent) if parent else Context(),
        SpanKind.CLIENT if span.name.startswith("chat") else SpanKind.INTERNAL,
        hide_keys({name: value for name, value in attributes.items() if value is not None}),
        start_time=int((began + span.start) * 1e9),
    )
    if span.error:
        opened.set_status(StatusCode.ERROR)
    for child in span.children:
        _record(tracer, child, opened, began, with_content)
    opened.end(int((began + span.start + span.seconds) * 1e9))
