"""The baseline: the same web server, passing each message to a table's seats and no more."""

import os
from collections import defaultdict
from contextlib import suppress

from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from shaizhong._server.web_server import WebServer, accepted, listen
from shaizhong._settings import Settings

_seats: defaultdict[str, list[WebSocket]] = defaultdict(list)


async def _relay(socket: WebSocket) -> None:
    await socket.accept()
    seats = _seats[socket.path_params["code"]]
    seats.append(socket)
    with suppress(WebSocketDisconnect):
        async for message in socket.iter_text():
            for seat in seats:
                await seat.send_text(message)
    seats.remove(socket)


def main() -> None:
    settings = Settings(host="127.0.0.1", port=int(os.environ["SHAIZHONG_PORT"]))
    app = Starlette(routes=[WebSocketRoute("/api/v1/tables/{code}/socket", _relay)])
    with listen(settings) as listener:
        print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
        WebServer(app, settings, accepted(listener)).run_until_stopped()


if __name__ == "__main__":
    main()
