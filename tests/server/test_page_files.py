"""What the page's routes give to a browser that installs it, or that outlives an upgrade."""

import json
import re
import struct
from urllib.parse import urljoin

import pytest

from tests.support.phone import get
from tests.support.server import running_server


@pytest.fixture
def server(tmp_path):
    with running_server(tmp_path) as server:
        yield server


def png_size(url):
    """An icon's size. It must have no alpha channel, which iOS would fill with black."""
    answer = get(url)
    assert answer.headers["content-type"] == "image/png"
    width, height, _, colour_type = struct.unpack(">IIBB", answer.content[16:26])
    assert colour_type == 2
    return f"{width}x{height}"


def test_the_icons_are_those_that_phones_ask_for(server):
    links = dict(re.findall(r'<link rel="([\w-]+)" href="([^"]+)"', get(server.url).text))
    assert png_size(f"{server.url}/{links['apple-touch-icon']}") == "180x180"
    manifest = f"{server.url}/{links['manifest']}"
    icons = get(manifest).json()["icons"]
    assert all(png_size(urljoin(manifest, icon["src"])) == icon["sizes"] for icon in icons)
    offered = {(icon["sizes"], icon.get("purpose", "any")) for icon in icons}
    assert offered >= {("192x192", "any"), ("512x512", "any"), ("512x512", "maskable")}


def test_all_that_is_kept_offline_is_served_to_its_own_edition_alone(server):
    worker = get(f"{server.url}/service-worker.js")
    assert worker.headers["cache-control"] == "no-cache"
    given = json.loads(re.match(r"const GIVEN = (.*);", worker.text)[1])
    assert given["edition"] == get(f"{server.url}/page/edition").json()
    for name in given["files"]:
        assert get(f"{server.url}/static/{given['edition']}/{name}").status_code == 200, name
        assert get(f"{server.url}/static/{'0' * 12}/{name}").status_code == 404, name
