"""/v2/check: admit a request, read it, queue its text, and answer unless its client has left."""

import asyncio
import logging
import traceback
from functools import lru_cache

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from emendo.checking.settings import Settings
from emendo.corrector import Corrector
from emendo.errors import EmendoError
from emendo.server.answer import answer
from emendo.server.limits import Limits
from emendo.server.query import Query
from emendo.server.refusal import refusal
from emendo.server.scheduler import Checked, Scheduler
from emendo.text.documents import Document

log = logging.getLogger(__name__)


class Checks:
    def __init__(
        self, corrector: Corrector, settings: Settings, scheduler: Scheduler, limits: Limits
    ) -> None:
        self._corrector, self._settings = corrector, settings
        self._scheduler, self._limits = scheduler, limits
        self._language = corrector.description.language
        # Each new corrector would compile the user's own words again.
        self._corrector_for = lru_cache(32)(self._configure)
        self._open = 0

    async def respond(self, request: Request) -> Response:
        if self._open >= self._limits.requests:
            cause = f"The server is busy with {self._open} requests. Try again shortly."
            return refusal(503, cause, {"Retry-After": "1"})
        self._open += 1
        try:
            query = await run_in_threadpool(self._parse, await self._form(request))
            checked = await self._check(query, request)
            return await run_in_threadpool(lambda: JSONResponse(answer(query, checked)))
        except HTTPException:
            raise
        except ClientDisconnect:
            return refusal(400, "The client left.")
        except Exception as error:
            # Where it was raised, but not its message, which may quote the text.
            log.error("%s%s", "".join(traceback.format_tb(error.__traceback__)), type(error).__name__)
            return refusal(500, "Emendo failed on this text. The server's log shows where.")
        finally:
            self._open -= 1

    async def _form(self, request: Request) -> bytes:
        """The query and the body, whatever its declared type: LTeX calls its form JSON."""
        most = self._limits.request_bytes
        too_large = self._too_long(f"The request has over {most:,} bytes")
        if int(request.headers.get("content-length", 0)) > most:
            raise too_large
        body = bytearray()
        try:
            async with asyncio.timeout(self._limits.upload_seconds):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > most:
                        raise too_large
        except TimeoutError:
            cause = f"The request took over {self._limits.upload_seconds} seconds to arrive."
            raise HTTPException(408, cause, {"Connection": "close"}) from None
        return b"&".join([request.scope["query_string"], body])

    def _parse(self, form: bytes) -> Query:
        try:
            query = Query.parse(form, self._language)
        except EmendoError as error:
            raise HTTPException(400, str(error)) from None
        if (length := max(len(query.text.source), len(query.text.prose))) > self._limits.characters:
            raise self._too_long(f"The text has {length:,} characters")
        return query

    def _too_long(self, size: str) -> HTTPException:
        limit = self._limits.characters
        return HTTPException(413, f"{size}. The limit is {limit:,} characters: send the text in parts.")

    def _configure(self, picky: bool, ignore: frozenset[str]) -> Corrector:
        settings = self._settings.overridden(level="thorough" if picky else None, ignore=tuple(ignore))
        return settings.configure(self._corrector)

    async def _check(self, query: Query, request: Request) -> Checked:
        corrector = self._corrector_for(query.picky, query.ignore)
        work = asyncio.wrap_future(
            self._scheduler.submit(corrector, Document(query.text.source, query.passages()))
        )
        # With the body read, the only message still to come is that the client has gone.
        gone = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait((work, gone), return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                raise ClientDisconnect
            return work.result()
        finally:
            work.cancel()
            gone.cancel()
