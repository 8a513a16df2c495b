"""What HTTP requests and WebSockets share: when to use a proxy, and whom to trust."""

import ipaddress
import ssl
from urllib.parse import urlsplit

from .errors import DisconnectedError


def is_loopback(url: str) -> bool:
    """A proxy's loopback is not ours, so such a URL must bypass the environment's proxies."""
    try:
        host = (urlsplit(url).hostname or "").removesuffix(".")
        if host == "localhost" or host.endswith(".localhost"):
            return True
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def raise_if_untrusted(url: str, failure: BaseException) -> None:
    """Raises if a certificate caused the failure, which trying again would not fix."""
    cause: BaseException | None = failure
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        raise DisconnectedError(
            f"the certificate of {url} is not trusted ({cause.verify_message}); check the URL's "
            "host name, or set SSL_CERT_FILE to a file with the certificate or its issuer"
        ) from None
