"""Links as QR codes."""

import re
from io import BytesIO

import segno
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from shaizhong._server.addresses import table_url
from shaizhong._server.page.files import unless_cached


def table_qr(request: Request) -> Response:
    # Whether the table exists is not looked up, so this is no way to guess at codes.
    if not re.fullmatch(r"[0-9A-Z]{6,16}", code := request.path_params["code"]):
        raise HTTPException(404)
    return qr_code(request, table_url(request, code))


def qr_code(request: Request, url: str) -> Response:
    image = BytesIO()
    symbol = segno.make(url, micro=False)
    symbol.save(image, kind="svg", omitsize=True, dark="#10100e", light="#fbf5e6")
    return unless_cached(request, image.getvalue(), "image/svg+xml")
