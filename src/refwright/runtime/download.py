"""Downloads one file. Import this only when the user asked for a download: urllib is slow to load."""

from base64 import b64encode
from http.client import HTTPException
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import BaseHandler, Request, build_opener

from refwright.source.credentials import split_credentials
from refwright.source.version import VERSION

MAX_DOWNLOAD_BYTES = 50_000_000
_TIMEOUT_SECONDS = 20


def download(url: str) -> bytes:
    """The content at an address. A user name and password in it are sent to its own host, and to no other.

    Raises:
        OSError: If the server cannot be reached, or refuses.
        ValueError: If the download is cut short or too large.
    """
    address, credentials = split_credentials(url)
    opener = build_opener(_Authentication(address, credentials))
    request = Request(address, headers={"User-Agent": f"refwright/{VERSION}"})
    try:
        with opener.open(request, timeout=_TIMEOUT_SECONDS) as response:
            data: bytes = response.read(MAX_DOWNLOAD_BYTES + 1)
            if len(data) > MAX_DOWNLOAD_BYTES:
                raise ValueError(f"the download is over the limit of {MAX_DOWNLOAD_BYTES // 1_000_000} MB")
            # Only a read without a size checks that all has come which the server announced.
            return data + bytes(response.read())
    except HTTPException as error:
        raise ValueError(f"the download broke off ({type(error).__name__})") from error


class _Authentication(BaseHandler):
    """Adds the credentials to each request for their host. urllib's own handler would follow HTTPS down to HTTP."""

    def __init__(self, address: str, credentials: str) -> None:
        self._home = urlsplit(address)
        self._credentials = credentials

    def http_request(self, request: Request) -> Request:
        target = urlsplit(request.full_url)
        is_home = target.netloc.lower() == self._home.netloc.lower() and target.scheme in (self._home.scheme, "https")
        if self._credentials and is_home:
            user, _, password = self._credentials.partition(":")
            token = b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
            request.add_unredirected_header("Authorization", f"Basic {token}")
        return request

    https_request = http_request
