"""What the page's routes give to a browser that installs it, or that outlives an upgrade."""

import json
import re
import shutil
import struct
import subprocess
from pathlib import Path
from urllib.parse import urljoin

import pytest

import shaizhong
from tests.support.needs import need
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


def test_a_module_is_sent_without_its_comments_and_keeps_its_line_numbers(server):
    source = (Path(shaizhong.__file__).parent / "web/js/lib/router.js").read_text("utf-8")
    sent = get(f"{server.url}/static/js/lib/router.js").text
    assert "@param" in source
    assert "@param" not in sent
    line = "export function followLinks() {"
    assert sent.splitlines().index(line) == source.splitlines().index(line)


#: Reads pairs of modules, and prints the names of those that differ in more than comments.
_DIFFERING = """
const ts = require("typescript");
const printer = ts.createPrinter({ removeComments: true });
const code = (text) => printer.printFile(ts.createSourceFile("x.js", text, ts.ScriptTarget.Latest));
const pairs = Object.entries(JSON.parse(require("fs").readFileSync(0, "utf8")));
console.log(pairs.filter(([, [a, b]]) => code(a) !== code(b)).map(([name]) => name).join());
"""


@pytest.mark.slow
def test_no_module_loses_anything_but_comments_by_typescripts_own_parser(server):
    root, web = Path(__file__).parents[2], Path(shaizhong.__file__).parent / "web"
    need(shutil.which("node") and (root / "node_modules/typescript").exists(), "TypeScript")
    pairs = {"a string that lost its middle": ['f("/** a */")', 'f("")']}
    for path in web.glob("js/**/*.js"):
        name = path.relative_to(web).as_posix()
        pairs[name] = [path.read_text("utf-8"), get(f"{server.url}/static/{name}").text]
    assert len(pairs) > 80
    differing = subprocess.check_output(
        ["node", "-e", _DIFFERING], input=json.dumps(pairs), cwd=root, text=True
    )
    assert differing.strip() == "a string that lost its middle"


def test_vendored_code_and_its_licences_are_sent_as_they_are(server):
    vendor = Path(shaizhong.__file__).parent / "web/vendor"
    for name in ("preact.js", "hooks.js", "htm.js", "LICENSE-preact", "LICENSE-htm"):
        assert get(f"{server.url}/static/vendor/{name}").content == (vendor / name).read_bytes()
