"""Puts the pages, the guard and the server together."""

import asyncio
import inspect
import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from nicegui import app, core, ui

from quintain.errors import QuintainError
from quintain.packs.game import load_game
from quintain.packs.game_library import GameLibrary
from quintain.web.answers import Answer
from quintain.web.calls import page_url
from quintain.web.charts import chart_png, vega_script
from quintain.web.guard import MOST_BYTES, REPORTS, AccessPolicy, RequestGuard
from quintain.web.pack_queries import game_or_error
from quintain.web.pages import builders, day, design, fight, importer, new_game, odds, start, stat_blocks, study, table
from quintain.web.parts.controls import Alert, box, plain_text
from quintain.web.parts.form import Form
from quintain.web.parts.frame import Page, PageVisit, frame
from quintain.web.workbench import Workbench, result_of

_STATIC = Path(__file__).parent / "static"
_PAGES = (
    *(start.PAGE, *odds.PAGES),
    *(design.PAGE, *builders.PAGES, new_game.PAGE, importer.PAGE, *study.PAGES),
    *(*fight.PAGES, day.PAGE, stat_blocks.PAGE, table.PAGE),
)
_GONE = "This report is no longer kept. Run the study again."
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

    def finished(key: str) -> Answer | None:
        listed = workbench.jobs.with_key(key)
        return listed.job.future.result() if listed and listed.state == "done" else None

    @site.get(REPORTS + "{key}/")
    def report(key: str) -> Response:
        return HTMLResponse(answer.page) if (answer := finished(key)) else PlainTextResponse(_GONE, 404)

    @site.get(REPORTS + "{key}/{name}.png")
    async def picture(key: str, name: str) -> Response:
        if not ((answer := finished(key)) and name in answer.page_charts):
            return PlainTextResponse(_GONE, 404)
        drawing = workbench.pool.start(partial(chart_png, answer.page_charts[name], answer.question))
        return Response(await result_of(drawing), media_type="image/png")

    for page in _PAGES:
        _route(workbench, page)
    ui.add_head_html('<link rel="stylesheet" href="/static/workbench.css">', shared=True)
    ui.add_head_html('<script defer src="/static/workbench.js"></script>', shared=True)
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
    async def visit(request: Request) -> Response | None:
        names = list(await asyncio.to_thread(workbench.library.entries))
        name = request.query_params.get("game") or workbench.library.find(None).name
        with frame(_PAGES, page, names, name, workbench.jobs, request.cookies) as content:
            try:
                entry = workbench.library.find(name)
                loaded = await asyncio.to_thread(game_or_error, lambda: load_game(entry.source).whole)
                if page.section != design.PAGE.section and workbench.draft(entry).draft.is_edited:
                    plain_text("Your edits on the Design page count here only once they are saved.", "caveat")
                drawn = page.draw(PageVisit(workbench, entry, loaded, Form(page.path, name, request.query_params)))
                drawn = await drawn if inspect.isawaitable(drawn) else drawn
                return drawn if isinstance(drawn, Response) else None
            except QuintainError as error:
                with content.clear(), box("card stack"):
                    Alert(error)
                    is_broken = error.place and page is not design.PAGE
                    if name in names and (is_broken or len(request.query_params) > 1):
                        label = "Mend it on the Design page" if is_broken else "Open this page afresh"
                        ui.link(label, page_url(design.PAGE.path if is_broken else page.path, name))
        return None
