"""The web application."""

import sqlite3
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse

from gambeson.errors import BadInput, GambesonError
from gambeson.table.campaign import Campaign
from gambeson.table.store import NotFound, OutOfDate, Store
from gambeson.web import api, armor_page, blow_page, fight_page, fighter_pages, rules_page, wins_page
from gambeson.web.guard import guard
from gambeson.web.pages import render

_STATIC = Path(__file__).with_name("static")
# Stated here, since Windows takes them from its registry, where .js is often text/plain.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(data_dir: Path) -> FastAPI:
    # FastAPI's own documentation pages load scripts from a CDN, so only the schema is served.
    app = FastAPI(title="Gambeson", version=version("gambeson"), docs_url=None, redoc_url=None)
    app.state.campaign = Campaign(Store(data_dir))
    app.state.desk = wins_page.Desk()
    app.middleware("http")(guard)
    for kind in (GambesonError, RequestValidationError, sqlite3.OperationalError):
        app.add_exception_handler(kind, _complain)
    for module in (blow_page, fight_page, fighter_pages, rules_page, armor_page, wins_page, api):
        app.include_router(module.router)
    app.get("/static/{name}", include_in_schema=False)(_static)
    return app


def _static(name: str) -> Response:
    if not (path := next((each for each in _STATIC.iterdir() if each.name == name), None)):
        raise NotFound("There is no such file.")
    return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix])


def _complain(request: Request, error: Exception) -> Response:
    if isinstance(error, sqlite3.OperationalError):
        return JSONResponse(
            {"error": f"The data file cannot be used: {error}. Nothing was saved.", "field": None}, 503
        )
    if isinstance(error, RequestValidationError):
        lines = [f"{'.'.join(map(str, each['loc'][1:]))}: {each['msg']}" for each in error.errors()[:12]]
        error = BadInput("\n".join(lines), str(error.errors()[0]["loc"][-1]))
    status = 409 if isinstance(error, OutOfDate) else 404 if isinstance(error, NotFound) else 422
    if request.method == "GET" and not request.url.path.startswith("/api/"):
        return render("base.html", request.app.state.campaign, status, problem=error)
    return JSONResponse({"error": str(error), "field": getattr(error, "field", None)}, status)
