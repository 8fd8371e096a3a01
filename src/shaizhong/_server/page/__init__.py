"""The browser page: its files, and the reference data that its screens ask for."""

from starlette.routing import BaseRoute, Route

from shaizhong._server.page import (
    edition,
    files,
    grant,
    lesson,
    offline,
    qr,
    reference,
    rule_links,
    sheet,
    words,
)

__all__ = ["routes"]

# The same addresses as in web/js/routes.js, which picks the screen.
_SCREENS = (
    "/",
    "/new",
    rule_links.PATH,
    "/cup",
    "/learn",
    "/say",
    "/rules/{game}",
    "/throws/{game}",
    "/puzzles",
    "/puzzles/{preset}/{seed}",
    "/review",
    "/explore",
    "/strategy",
    "/t/{code}",
    "/t/{code}/tv",
    "/t/{code}/puzzles",
)

#: What stays the same for as long as the edition does.
_REFERENCE = {
    offline.SHELL: files.shell,
    "/page/words/{part}/{language}": words.catalogue,
    "/page/setup": reference.setup,
    "/page/sheet/{game}": sheet.layout,
    "/page/throws/{game}": reference.throws,
    "/page/sayings/{most:number}": reference.sayings,
    "/page/lesson": lesson.lesson,
}

routes: list[BaseRoute] = [
    *(Route(path, files.shell) for path in _SCREENS),
    *(Route(path, edition.of_this_edition(endpoint)) for path, endpoint in _REFERENCE.items()),
    Route("/page/edition", edition.current),
    Route("/page/grant", grant.command),
    Route("/page/house", rule_links.named_rules),
    Route("/page/house/qr", rule_links.named_rules_qr),
    Route("/page/qr/{code}", qr.table_qr),
    # A service worker may answer only for addresses in or below its own folder.
    Route("/service-worker.js", offline.service_worker),
    Route("/static/{path:path}", files.static),
]
