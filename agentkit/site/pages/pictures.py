"""The pictures that a notebook holds in its outputs and attachments."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

_SVG = "image/svg+xml"
_PICTURE_TYPES = (_SVG, "image/png", "image/jpeg", "image/gif", "image/webp")


def picture_address(bundle: Mapping[str, Any]) -> str | None:
    """Return a `data:` address for an <img>, in which even an SVG can run and fetch nothing."""
    kind = next((kind for kind in _PICTURE_TYPES if kind in bundle), None)
    if kind is None:
        return None
    data = str(bundle[kind])
    if kind == _SVG and "<" in data:  # an output holds SVG as text, and all else is in Base64
        data = b64encode(data.encode(errors="replace")).decode()
    return f"data:{kind};base64,{''.join(data.split())}"
