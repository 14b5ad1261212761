"""The HTTP client for calls to SMS and identity providers."""

import logging
import ssl
from functools import cache

import httpx

# At INFO it logs every address that it calls, and MSG91 takes the sign-in code in the address.
logging.getLogger("httpx").setLevel(logging.WARNING)


@cache
def tls_context() -> ssl.SSLContext:
    """Made once: loading the roots blocks the event loop for tens of milliseconds."""
    return httpx.create_ssl_context()


def http_client() -> httpx.AsyncClient:
    return httpx.AsyncClient(verify=tls_context(), timeout=8)
