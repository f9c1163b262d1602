"""Serves the pages, and each game's board, as the files that they are."""

import hashlib
import json
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from matchlog.core.catalog import game_folder, game_names
from matchlog.core.wording import LOCALES, read_templates

PAGES = Path(__file__).parent / "web"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        "connect-src 'self'; frame-src 'self'; frame-ancestors 'self'; base-uri 'none'; "
        "form-action 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # Files are checked by ETag, so an upgrade shows at once.
}


def add_pages(site: web.Application) -> None:
    site.on_response_prepare.append(_add_headers)
    site.router.add_static("/static", PAGES)
    for folder in LOCALES.iterdir():
        site.router.add_get(f"/locales/{folder.name}.json", _catalogue_in(folder))
    for name in game_names():
        if (folder := game_folder(name) / "web").is_dir():
            site.router.add_static(f"/games/{name}", folder)
        else:
            site.router.add_get(f"/games/{name}/board.{{kind:js|css}}", _no_board)
            site.router.add_get(f"/games/{name}/locales/{{language}}/server.json", _no_catalogue)
    site.router.add_get("/{path:[^.]*}", _index)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


async def _index(_: web.Request) -> web.FileResponse:
    return web.FileResponse(PAGES / "index.html")


def _catalogue_in(folder: Path) -> Handler:
    """Serves a language's files as one, which saves a phone three requests."""
    body = json.dumps(read_templates(folder), ensure_ascii=False).encode()
    tag = f'"{hashlib.sha256(body).hexdigest()}"'

    async def serve(request: web.Request) -> web.Response:
        if request.headers.get("If-None-Match") == tag:
            return web.Response(status=304, headers={"ETag": tag})
        return web.Response(body=body, content_type="application/json", headers={"ETag": tag})

    return serve


async def _no_board(request: web.Request) -> web.Response:
    """An empty file, for which the pages offer their generic board."""
    is_script = request.match_info["kind"] == "js"
    return web.Response(content_type="text/javascript" if is_script else "text/css")


async def _no_catalogue(_: web.Request) -> web.Response:
    return web.json_response({})
