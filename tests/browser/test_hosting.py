"""The page through Caddy, over https and under a path, and seats that outlast its storage."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import SECURE_HOST
from tests.support.caddy import running_caddy
from tests.support.phone import get
from tests.support.postgres import free_port
from tests.support.server import running_server, wait_until

pytestmark = pytest.mark.slow


def lose_storage(visitor):
    """As Safari does after a week: the cookies stay."""
    wait_until(visitor.context.cookies, "the cookie")
    visitor.go("/healthz").page.evaluate("localStorage.clear(); sessionStorage.clear()")


def documented_caddyfile(upstream):
    """The hosting page's site, which takes the path off and tells the server nothing of it."""
    page = (Path(__file__).parents[2] / "docs/hosting.md").read_text(encoding="utf-8")
    [site] = re.findall(r"```caddyfile\n(.*?)```", page, re.DOTALL)
    return "{\n}\n" + site.replace("example.org", "{$DOMAIN}").replace(":8866", f":{upstream}")


@pytest.mark.parametrize("is_path_stripped", [True, False])
def test_a_round_is_played_through_caddy_under_a_path(visit, tmp_path_factory, is_path_stripped):
    folder, port = tmp_path_factory.mktemp("caddy"), free_port()
    base = f"https://{SECURE_HOST}:{port}/dice"
    with running_server(folder, public_url="" if is_path_stripped else base) as server:
        caddyfile = documented_caddyfile(server.port)
        caddyfile = caddyfile if is_path_stripped else caddyfile.replace("handle_path", "handle")
        with running_caddy(folder, caddyfile, SECURE_HOST, port):
            options = {"origin": base, "ignore_https_errors": True, "service_workers": "block"}
            ann, bo, answers = visit(**options), visit(**options), []
            for visitor in (ann, bo):
                visitor.context.on("response", lambda answer: answers.append(answer))
            ann.go("").touch("a[href=new]")
            ann.field("Your name").fill("Ann")
            ann.page.keyboard.press("Enter")
            expect(ann(".invite")).to_be_visible()
            code = ann.page.url.removeprefix(f"{base}/t/")
            ann.sees(".invite", f"{base}/t/{code}")
            qr = ann(".invite img").evaluate("async (image) => (await fetch(image.src)).text()")
            proxy = {"Host": f"{SECURE_HOST}:{port}", "X-Forwarded-Proto": "https"}
            direct = get(f"{server.url}/page/qr/{code}", **proxy, **{"X-Forwarded-Prefix": "/dice"})
            assert qr == direct.text

            bo.sit(code, "Bo")
            server.dice.queue("13356", "23555")
            ann.tap("Start Da Hua")
            ann.call("3x3")
            [cookie] = wait_until(bo.context.cookies)
            assert (cookie["path"], cookie["secure"], cookie["httpOnly"]) == ("/dice", True, True)
            keys = bo.page.evaluate("Object.keys(localStorage)")
            assert {key.partition("shaizhong.")[0] for key in keys} == {"dice/"}
            lose_storage(bo)
            assert bo.go(f"/t/{code}/").dice() == "23555"
            bo.open()
            expect(ann.button("Next round")).to_be_visible()
            assert "Bo: open" in ann.record()
    assert [a.url for a in answers if a.status >= 400 or not a.url.startswith(base)] == []


def test_a_seat_from_before_the_cookie_outlasts_the_storage(ann, gather):
    party = gather()
    party.start("13356", "23555")
    ann.go("/healthz").page.evaluate(
        """([code, token]) => Object.assign(localStorage, {
            [`shaizhong.token.${code}`]: JSON.stringify(token),
            "shaizhong.recent": JSON.stringify([{ code, names: ["Bo"] }]),
        })""",
        [party.code, party.host.token],
    )
    expect(ann.go("/")(f"a[href='t/{party.code}']")).to_be_visible()
    lose_storage(ann)
    assert ann.page.evaluate("document.cookie") == ""

    asked = []
    ann.page.on("request", lambda request: asked.append(request.url))
    expect(ann.go(f"/t/{party.code}/tv")(".seat-name").first).to_be_visible()
    assert not [url for url in asked if "page/seats" in url]
    assert party.host.token not in ann.page.evaluate("JSON.stringify(localStorage)")

    ann.go("/").touch(f"a[href='t/{party.code}']")
    assert ann.dice() == "13356"


def test_a_seat_comes_back_even_if_the_first_request_for_it_fails(ann, gather):
    party = gather()
    party.start("13356", "23555")
    lose_storage(ann.resume(party.code, party.host.token))
    ann.page.route("**/page/seats*", lambda route: route.abort(), times=1)
    assert ann.go(f"/t/{party.code}").dice() == "13356"


def test_shark_still_knows_a_player_whose_storage_was_lost(ann):
    ann.go("/").choose_bot("shark")
    ann.tap("Play a bot now")
    expect(ann(".call-button")).to_be_visible()
    table = ann.page.url
    wait_until(lambda: any("dahua" in cookie["value"] for cookie in ann.context.cookies()))
    lose_storage(ann)
    ann.go("/").choose_bot("shark")
    ann.sees(".resume", "Shark remembers")
    ann.tap("Play a bot now")
    expect(ann(".call-button")).to_be_visible()
    assert ann.page.url == table
