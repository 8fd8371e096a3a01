"""The web server: routes, sockets, and the tables that are in memory."""

from starlette.convertors import IntegerConvertor, register_url_convertor


class _Number(IntegerConvertor):
    """For every route's path: Starlette's own ``int`` takes more digits than Python converts."""

    regex = "[0-9]{1,18}"


register_url_convertor("number", _Number())
