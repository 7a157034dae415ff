"""Fetching the one address that a user names. Nothing that a report mentions is ever fetched."""

import time
from http.client import HTTPException
from urllib import request
from urllib.error import URLError
from urllib.parse import quote

from threatloom.read.limits import Unreadable, refuse_above

_PATIENCE_SECONDS = 20


def download(url: str, largest: int, seconds: int) -> bytes:
    # Only these handlers, so that a redirect cannot lead to another protocol.
    opener = request.OpenerDirector()
    for handler in (
        request.ProxyHandler(),
        request.HTTPHandler(),
        request.HTTPSHandler(),
        request.HTTPRedirectHandler(),
        request.HTTPErrorProcessor(),
        request.HTTPDefaultErrorHandler(),
        request.UnknownHandler(),
    ):
        opener.add_handler(handler)
    opener.addheaders = [("User-Agent", "threatloom")]
    deadline = time.monotonic() + seconds
    data = bytearray()
    try:
        address = quote(url, safe="%/:?#[]@!$&'()*+,;=")
        with opener.open(address, timeout=_PATIENCE_SECONDS) as reply:
            refuse_above(largest, reply.length or 0, "bytes")
            while chunk := reply.read1(1 << 16):
                data += chunk
                refuse_above(largest, len(data), "bytes")
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
            if reply.length:
                raise Unreadable("the download was cut short")
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if type(error) is URLError else error
        raise Unreadable(f"could not be downloaded: {cause}") from error
    return bytes(data)
