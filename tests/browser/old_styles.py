"""Chromium, made to drop the CSS that the oldest supported browsers would drop."""

import re

_NEWER = re.compile(r"(?<=\d)(cq[wh]|dvh)|(?<=:)has(?=\()|(?<=@)container|container-type")


def with_old_styles(visitor, server):
    def misspell(route):
        response = route.fetch(url=route.request.url.replace(visitor.origin, server.url))
        route.fulfill(content_type="text/css", body=_NEWER.sub(r"unknown-\g<0>", response.text()))

    visitor.page.route("**/*.css", misspell)
    return visitor
