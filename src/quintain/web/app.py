"""Puts the pages, the guard and the server together."""

import asyncio
import inspect
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from nicegui import app, core, ui

from quintain.errors import QuintainError
from quintain.packs.game import load_game
from quintain.packs.game_library import GameLibrary
from quintain.web.charts import vega_script
from quintain.web.guard import MOST_BYTES, AccessPolicy, RequestGuard
from quintain.web.pack_queries import game_or_error
from quintain.web.pages import day, design, fight, importer, odds, study, table
from quintain.web.parts.controls import Alert, box, page_url, plain_text
from quintain.web.parts.form import Form
from quintain.web.parts.frame import THEME_COOKIE, Page, PageVisit, frame
from quintain.web.workbench import Workbench, result_of

_STATIC = Path(__file__).parent / "static"
_PAGES = (*odds.PAGES, design.PAGE, importer.PAGE, *study.PAGES, *fight.PAGES, day.PAGE, table.PAGE)
_LOAD_TIMEOUT = 60  # seconds for a page to load its game


def run(library: GameLibrary, listener: socket.socket, policy: AccessPolicy, on_ready: Callable[[], None]) -> None:
    """Serves until Ctrl-C."""
    workbench = Workbench(library)
    try:
        site = RequestGuard(_site(workbench), policy)
        workbench.pool.prepare()
        app.on_startup(on_ready)
        config = uvicorn.Config(site, log_level="warning", ws="wsproto", timeout_graceful_shutdown=2)
        uvicorn.Server(config).run([listener])
    finally:
        workbench.close()


def _site(workbench: Workbench) -> FastAPI:
    site = FastAPI(openapi_url=None)
    site.mount("/static", StaticFiles(directory=_STATIC))
    script = workbench.pool.start(vega_script)

    @site.get("/")
    def home() -> Response:
        return RedirectResponse(page_url(_PAGES[0].path, workbench.library.find(None).name))

    @site.get("/vega.js")
    async def vega() -> Response:
        headers = {"Cache-Control": "max-age=3600"}
        return Response(await asyncio.shield(result_of(script)), media_type="text/javascript", headers=headers)

    for page in _PAGES:
        _route(workbench, page)
    ui.add_head_html('<link rel="stylesheet" href="/static/workbench.css">', shared=True)
    core.sio.eio.max_http_buffer_size = MOST_BYTES
    ui.run_with(
        site,
        title="Quintain",
        favicon=_STATIC / "mark.svg",
        dark=None,
        language="en-US",
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=10,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    return site


def _route(workbench: Workbench, page: Page) -> None:
    @ui.page(page.path, title=f"{page.title} · Quintain", response_timeout=_LOAD_TIMEOUT)
    async def visit(request: Request) -> None:
        ui.dark_mode({"dark": True, "light": False}.get(request.cookies.get(THEME_COOKIE, "")))
        names = list(await asyncio.to_thread(workbench.library.entries))
        name = request.query_params.get("game") or workbench.library.find(None).name
        with frame(_PAGES, page, names, name) as content:
            try:
                library_game = workbench.library.find(name)
                loaded = await asyncio.to_thread(game_or_error, lambda: load_game(library_game.source).whole)
                if page.section != design.PAGE.section and name in workbench.drafts and workbench.drafts[name].edits:
                    plain_text("Your edits on the Design page count here only once they are saved.", "caveat")
                form = Form(page.path, name, request.query_params)
                drawing = page.draw(PageVisit(workbench, library_game, loaded, form))
                if inspect.isawaitable(drawing):
                    await drawing
            except QuintainError as error:
                with content.clear(), box("card stack"):
                    Alert(str(error))
                    if error.place and page is not design.PAGE:
                        ui.link("Mend it on the Design page", page_url(design.PAGE.path, name))
