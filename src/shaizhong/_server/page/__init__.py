"""The browser page: its files, and the reference data that its screens ask for."""

from starlette.routing import BaseRoute, Route

from shaizhong._server.page import files, lesson, qr, reference, rule_links, sheet, words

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

routes: list[BaseRoute] = [
    *(Route(path, files.shell) for path in _SCREENS),
    Route("/page/words/{part}/{language}", words.catalogue),
    Route("/page/setup", reference.setup),
    Route("/page/sheet/{game}", sheet.layout),
    Route("/page/house", rule_links.named_rules),
    Route("/page/house/qr", rule_links.named_rules_qr),
    Route("/page/throws/{game}", reference.throws),
    Route("/page/sayings/{most:number}", reference.sayings),
    Route("/page/lesson", lesson.lesson),
    Route("/page/qr/{code}", qr.table_qr),
    Route("/static/{path:path}", files.static),
]
