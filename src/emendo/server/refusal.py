"""An error as LanguageTool's clients expect it: plain text that starts with "Error: "."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LINGER_SECONDS = 5


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> PlainTextResponse:
    return PlainTextResponse(f"Error: {cause}", status, headers)


class Linger:
    """Sends an early refusal at once, then lets the rest of the upload run out before ending the exchange.

    Closing a connection with data unread resets it, and the client would never learn why it was refused.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        uploading, refused = True, False

        async def watch() -> Message:
            nonlocal uploading
            message = await receive()
            uploading = message.get("more_body", False)
            return message

        async def linger(message: Message) -> None:
            nonlocal refused
            if refused and uploading:
                await send({**message, "more_body": True})
                with suppress(TimeoutError):
                    async with asyncio.timeout(LINGER_SECONDS):
                        while uploading:
                            await watch()
                message = {"type": "http.response.body"}
            refused = message.get("status", 0) >= 400
            await send(message)

        await self.app(scope, watch, linger)
