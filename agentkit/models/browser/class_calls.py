"""What a notebook and the class that serves it send to each other, as JSON.

    GET  class           {"is_class": true}
    PUT  class/calls/ID  Starts a call, unless one with this id has been started. Then as for GET.
    GET  class/calls/ID  Waits a moment, and returns a reply, an error, or how the call stands.

The notebook chooses the id, so a request that is sent again is still only one call.
"""

from agentkit.core import Call, Json, Reply, join_phrases
from agentkit.storage.phrases import pack_phrases, unpack_phrases

SITE_PATH = "/course/"  # where a class serves its site
API_PATH = "class"  # within the site


def pack(**fields: object) -> Json:
    """Pack fields so that agentkit's own messages among them can still be translated."""
    return {"fields": fields, "phrases": pack_phrases(fields)}


def unpack(packed: Json) -> Json:
    return unpack_phrases(packed["fields"], packed["phrases"])


def pack_reply(reply: Reply) -> Json:
    fields = {name: value for name, value in vars(reply).items() if name not in ("id", "request")}
    fields["calls"] = [call.content() | {"id": call.id} for call in reply.calls]
    fields["repairs"] = join_phrases(reply.repairs)
    return pack(**fields)


def unpack_reply(packed: Json) -> Reply:
    fields = unpack(packed)
    fields["calls"] = [Call(**call) for call in fields["calls"]]
    fields["repairs"] = [fields["repairs"]] if fields["repairs"] else []
    return Reply(**fields)
