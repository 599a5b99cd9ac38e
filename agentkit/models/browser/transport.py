"""Have httpx2 send its requests through the browser.

The transport that httpx2 brings for this allows only its connection time-out for a whole reply,
and it passes on headers for which a provider's CORS rules may refuse a request.
"""

import httpx2

from agentkit.models.browser.sending import send

# A browser always follows a redirect. It removes Authorization if the redirect leads to another
# origin, but it would pass on any other header, so a key may travel in no other.
REQUEST_HEADERS = ("accept", "authorization", "content-type")


class BrowserTransport(httpx2.BaseTransport):
    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        headers = {
            name: request.headers[name] for name in REQUEST_HEADERS if name in request.headers
        }
        seconds = request.extensions["timeout"]["read"]
        try:
            response = send(request.method, str(request.url), headers, request.read(), seconds)
        except TimeoutError as error:
            raise httpx2.ReadTimeout(repr(error)) from None
        except ConnectionError as error:
            raise httpx2.ConnectError(repr(error)) from None
        if response.was_redirected:  # only the address that was given may answer
            return httpx2.Response(httpx2.codes.TEMPORARY_REDIRECT)
        response.headers.pop("content-encoding", None)  # the browser has already undone it
        return httpx2.Response(response.status, headers=response.headers, content=response.body)
