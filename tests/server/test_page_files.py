"""What the page's routes give to a browser that installs it, or that outlives an upgrade."""

import json
import re
import struct
from pathlib import Path
from urllib.parse import urljoin

import pytest

import shaizhong
from tests.support.phone import get, make_table
from tests.support.server import running_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("page")) as server:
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


def preview_of(url, **headers):
    return dict(
        re.findall(r'<meta property="og:(\w+)" content="([^"]*)"', get(url, **headers).text)
    )


def test_a_link_to_a_table_has_a_title_and_a_picture_and_tells_nothing_of_the_table(server):
    code, _ = make_table(server.url, "Bartholomew")
    proxy = {"Host": "example.org", "X-Forwarded-Proto": "https", "X-Forwarded-Prefix": "/dice"}
    preview = preview_of(f"{server.url}/t/{code}", **proxy)
    assert "play dice" in preview["title"]
    assert preview["url"] == f"https://example.org/dice/t/{code}"
    assert png_size(preview["image"].replace("https://example.org/dice", server.url)) == "1200x630"
    real, unknown = (get(f"{server.url}/t/{each}").text for each in (code, "ZZZZZZ"))
    assert real.replace(code, "ZZZZZZ") == unknown
    assert preview_of(f"{server.url}/t/%22%3E%3Cb%3E")["url"].endswith("/t/%22%3E%3Cb%3E")


@pytest.mark.parametrize("screen", ["", "cup", "t/K7M2QX", "t/K7M2QX/tv"])
def test_every_shell_finds_the_front_page_under_any_path(server, screen):
    shell = get(f"{server.url}/{screen}").text
    base = re.search(r'<base href="([^"]+)"', shell)[1]
    assert urljoin(f"https://example.org/dice/{screen}", base) == "https://example.org/dice/"
    assert not re.search(r'(href|src)="/', shell)


def test_only_the_editions_own_folder_is_kept_for_good_and_all_is_compressed(server):
    edition = get(f"{server.url}/page/edition").json()
    kept, plain = (get(f"{server.url}/static/{at}style.css") for at in (f"{edition}/", ""))
    assert "immutable" in kept.headers["cache-control"]
    assert plain.headers["cache-control"] == "no-cache"
    assert kept.headers["content-encoding"] == "gzip"
    for name in (
        "js/none.js",
        "data/sayings/100.json",
        "data/words/core/fr.json",
        "%2E%2E/dice.py",
    ):
        assert get(f"{server.url}/static/{edition}/{name}").status_code == 404, name


def test_modules_and_licences_are_sent_as_they_are_written(server):
    web = Path(shaizhong.__file__).parent / "web"
    for name in ("js/main.js", "vendor/preact.js", "vendor/LICENSE-preact", "vendor/LICENSE-htm"):
        assert get(f"{server.url}/static/{name}").content == (web / name).read_bytes()
