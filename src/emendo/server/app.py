"""The server's addresses."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from emendo.checking.settings import Settings
from emendo.corrector import Corrector
from emendo.server import languages
from emendo.server.access import ADD_ON, Access, Gate
from emendo.server.checks import Checks
from emendo.server.limits import Limits
from emendo.server.refusal import Linger, refusal
from emendo.server.scheduler import Scheduler

PAGE = Path(__file__).parent / "page"
# Named here because Windows' registry may call a script plain text, which browsers then refuse to run.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(
    corrector: Corrector, settings: Settings, scheduler: Scheduler, limits: Limits, access: Access
) -> Starlette:
    model_language = corrector.description.language
    offered = [
        {"name": name, "code": model_language, "longCode": code}
        for code, name in languages.offered(model_language)
    ]
    checks = Checks(corrector, settings, scheduler, limits)
    return Starlette(
        routes=[
            Route("/v2/check", checks.respond, methods=["GET", "POST"]),
            Route("/v2/languages", lambda _: JSONResponse(offered)),
            Route("/v2/healthcheck", lambda _: PlainTextResponse("OK")),
            Route("/v2/maxtextlength", lambda _: PlainTextResponse(str(limits.characters))),
            *(_asset(file) for file in PAGE.iterdir() if file.suffix in MEDIA_TYPES),
        ],
        middleware=[
            Middleware(Linger),
            Middleware(Gate, access),
            Middleware(
                CORSMiddleware,
                allow_origins=list(access.origins),
                allow_origin_regex=ADD_ON,
                allow_methods=["GET", "POST"],
                allow_headers=["*"],
            ),
        ],
        exception_handlers={HTTPException: _refuse},
    )


def _asset(file: Path) -> Route:
    content, media_type = file.read_bytes(), MEDIA_TYPES[file.suffix]
    path = f"/{file.name.removesuffix('index.html')}"
    return Route(path, lambda _: Response(content, media_type=media_type))


async def _refuse(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    lost = "There is nothing at this address. The page is at /, and texts go to /v2/check."
    return refusal(error.status_code, lost if error.status_code == 404 else error.detail, error.headers)
