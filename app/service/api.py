"""The routes. The one module that knows FastAPI."""

import json
import logging
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path as FilePath
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Header, Path, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.staticfiles import StaticFiles

from shopwalker.fst import LogError
from shopwalker.service import bodies
from shopwalker.service.conversations import Conditions, Conversations, Refusal
from shopwalker.service.guard import Guard
from shopwalker.service.review import Reviewed
from shopwalker.service.review.stored import StoredConversations
from shopwalker.service.settings import ServiceSettings
from shopwalker.service.store import StoreDown
from shopwalker.service.transcript import transcript
from shopwalker.service.watch import Watch

PAGES = FilePath(__file__).with_name("pages")
log = logging.getLogger(__name__)

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
_ShopperId = Annotated[str, Path(min_length=1, max_length=200)]
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": bodies.ProblemBody, "description": "Refused, for the reason in `detail`"},
    503: {"model": bodies.ProblemBody, "description": "The store is down"},
}
_ADVICE = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


async def _conditions(
    key: Annotated[
        str | None,
        Header(
            alias="Idempotency-Key",
            max_length=200,
            description="A request sent again with it is applied once",
        ),
    ] = None,
    after: Annotated[
        int | None, Query(ge=0, description="The turns that you know of. If there are others, you get 412")
    ] = None,
) -> Conditions:
    return Conditions(key, after)


_Conditions = Annotated[Conditions, Depends(_conditions)]


class _Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        # Escaped, because text may hold a lone surrogate, which UTF-8 cannot.
        return json.dumps(content, separators=(",", ":")).encode()


class _Operator:
    def __init__(self, token: str | None) -> None:
        self._token = token

    def __call__(self, given: _Bearer) -> None:
        if not self._token:
            raise Refusal(
                403, "this needs the operator's token, and SHOPWALKER_TOKEN is not set on the server"
            )
        if not given or not secrets.compare_digest(given.credentials.encode(), self._token.encode()):
            raise Refusal(401, "this needs the operator's token, sent as 'Authorization: Bearer TOKEN'")


def shop_app(conversations: Conversations, token: str | None, watch: Watch | None = None) -> FastAPI:
    operator = _Operator(token)
    app = _app(conversations.settings, conversations.store.close)
    app.include_router(_session_routes(conversations, operator))
    app.include_router(_shopper_routes(conversations), dependencies=[Depends(operator)])
    app.include_router(_review_routes(StoredConversations(conversations)), dependencies=[Depends(operator)])

    @app.get("/health", response_model=bodies.HealthBody)
    def health() -> _Json:
        conversations.store.check()
        catalog = conversations.engine.catalog
        problem = {"catalog_problem": watch.problem} if watch and watch.problem else {}
        return _Json({"status": "ok", "products": len(catalog), "catalog": catalog.digest, **problem})

    @app.get("/machines", include_in_schema=False)
    def machines() -> _Json:
        return _Json(
            {
                table.name: {
                    "states": table.every_state,
                    "moves": sorted({(r.state, r.to) for r in table.rows}),
                }
                for table in conversations.engine.dialogue_rules.tables
            }
        )

    app.get("/", include_in_schema=False)(lambda: FileResponse(PAGES / "shop.html"))
    app.get("/embed.js", include_in_schema=False)(lambda: FileResponse(PAGES / "embed.js"))
    return app


def review_app(reviewed: Reviewed, token: str | None) -> FastAPI:
    """The review page alone. Without a token it is open to whoever can reach it."""
    app = _app(ServiceSettings())
    app.include_router(_review_routes(reviewed), dependencies=[Depends(_Operator(token))] if token else [])
    app.get("/", include_in_schema=False)(lambda: RedirectResponse("review"))
    return app


def _session_routes(conversations: Conversations, operator: _Operator) -> APIRouter:
    routes = APIRouter(prefix="/sessions", tags=["conversations"])

    @routes.post("", response_model=bodies.StartedBody)
    def start(given: _Bearer, body: bodies.StartBody | None = None) -> _Json:
        """Start a conversation. Whoever has its id can read it and go on with it."""
        body = body or bodies.StartBody()
        if body.shopper:
            operator(given)
        profile = body.profile.model_dump(exclude_unset=True) if body.profile else None
        return _Json({"id": conversations.start(profile, body.shopper)})

    @routes.post("/{id}/messages", response_model=bodies.ReplyBody)
    def say(id: str, body: bodies.MessageBody, conditions: _Conditions) -> _Json:
        """Take a turn. It is stored before the reply is sent."""
        return _Json(conversations.say(id, body.text, conditions))

    @routes.post("/{id}/removals", response_model=bodies.ReplyBody)
    def remove(id: str, body: bodies.FactBody, conditions: _Conditions) -> _Json:
        """Take a turn that forgets a wish or lifts an exclusion, named as in the transcript's `facts`."""
        return _Json(conversations.remove(id, body.attribute, body.value, conditions))

    @routes.post("/{id}/acts", response_model=bodies.ReplyBody)
    def apply(id: str, body: bodies.ActsBody, conditions: _Conditions) -> _Json:
        """Take a turn whose acts come from a button, or from a reader of your own."""
        acts = [act.model_dump() for act in body.acts]
        return _Json(conversations.apply(id, acts, body.text, conditions))

    @routes.get("/{id}", response_model=bodies.SnapshotBody)
    def snapshot(id: str) -> _Json:
        return _Json(conversations.dialogue(id, conversations.read(id)).state.snapshot())

    @routes.get("/{id}/transcript", response_model=bodies.TranscriptBody, name="transcript")
    def turns(id: str, after: Annotated[int, Query(ge=0, description="Turns to leave out")] = 0) -> _Json:
        """All that is needed to draw the conversation."""
        stored = conversations.read(id)
        return _Json(
            transcript(stored.turns(after), conversations.dialogue(id, stored), conversations.currency)
        )

    @routes.delete("/{id}", status_code=204)
    def delete(id: str) -> None:
        """Delete the conversation, and what was learned from it."""
        conversations.delete(id)

    return routes


def _shopper_routes(conversations: Conversations) -> APIRouter:
    routes = APIRouter(prefix="/shoppers", tags=["operator"])

    @routes.get("/{shopper:path}", response_model=bodies.ShopperBody)
    def preferences(shopper: _ShopperId) -> _Json:
        """The lasting preferences that the shopper's next conversation will start with."""
        return _Json({"preferences": conversations.preferences(shopper)})

    @routes.delete("/{shopper:path}", status_code=204)
    def delete_shopper(shopper: _ShopperId) -> None:
        """Delete the shopper's preferences and conversations."""
        conversations.delete_shopper(shopper)

    return routes


def _review_routes(reviewed: Reviewed) -> APIRouter:
    routes = APIRouter(prefix="/sessions", tags=["operator"])

    @routes.get("")
    def overview(
        limit: Annotated[int | None, Query(ge=1, le=10_000)] = None, offset: Annotated[int, Query(ge=0)] = 0
    ) -> _Json:
        """The latest conversations, 500 unless `limit` says otherwise. `next` is the `offset` of the rest."""
        return _Json(reviewed.overview(limit, offset))

    @routes.get("/{id}/review")
    def review(id: str, explain: bool = True) -> _Json:
        """Every turn as it happened, and unless `explain` is false, with its explanation."""
        return _Json(reviewed.session(id, explain))

    @routes.get("/{id}/review/{turn}")
    def explanation(id: str, turn: Annotated[int, Path(ge=1)]) -> _Json:
        """The explanation of one turn."""
        return _Json(reviewed.explanation(id, turn))

    return routes


def _app(settings: ServiceSettings, at_stop: Callable[[], None] = lambda: None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        at_stop()

    # FastAPI's own documentation pages load from a CDN.
    app = FastAPI(
        title="Shopwalker",
        version=version("shopwalker"),
        docs_url=None,
        redoc_url=None,
        responses=_PROBLEMS,
        lifespan=lifespan,
    )
    for failure in (Refusal, LogError, StoreDown, RequestValidationError):
        app.add_exception_handler(failure, _problem)
    app.add_middleware(Guard, settings=settings)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.allowed_origins,
        allow_methods=["GET", "POST", "DELETE"],
        allow_headers=["Idempotency-Key"],
        expose_headers=["Retry-After"],
    )
    app.mount("/pages", StaticFiles(directory=PAGES, follow_symlink=True))  # an install may be made of links
    app.get("/review", include_in_schema=False)(lambda: FileResponse(PAGES / "review.html"))
    return app


async def _problem(request: Request, error: Exception) -> _Json:
    match error:
        case Refusal():
            status, reason = error.status, str(error)
        case StoreDown():
            log.error("the store is down: %s", error)
            status, reason = 503, "the store is down: try again shortly"
        case RequestValidationError() if isinstance(error.body, bytes):
            status, reason = 415, "send the body as JSON, with 'Content-Type: application/json'"
        case RequestValidationError():
            causes = (f"{'.'.join(map(str, cause['loc']))}: {cause['msg']}" for cause in error.errors())
            status, reason = 422, "; ".join(causes)
        case _:
            status, reason = 409, str(error)
    return _Json({"detail": reason}, status, _ADVICE.get(status))
