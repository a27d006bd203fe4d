"""`emendo serve`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from emendo.cli import inputs
from emendo.cli.options import Device, Level, MinConfidence, Models, Threads
from emendo.server.limits import Limits


def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8081,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name of this server, such as a proxy's.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="A site whose pages may call the server.")
    ] = None,
    max_characters: Annotated[
        int, typer.Option(metavar="N", min=1, help="A longer text is refused.")
    ] = Limits.characters,
    max_requests: Annotated[
        int, typer.Option(metavar="N", min=1, help="More at one time are refused.")
    ] = Limits.requests,
    level: Level = "",
    min_confidence: MinConfidence = None,
    ignore: inputs.Ignore = None,
    words: inputs.Words = None,
    config: inputs.Config = None,
    models: Models = None,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Serve a web page, and the LanguageTool protocol for editors."""
    from emendo.checking.settings import SettingsFinder
    from emendo.corrector import Corrector
    from emendo.server.access import Access
    from emendo.server.listener import Listener

    overrides = inputs.overrides(level, min_confidence, words, ignore)
    # Texts with no path have this folder's settings, as standard input does.
    settings = SettingsFinder(config).for_file(Path("-")).overridden(**overrides)
    listener = Listener(host, port)
    corrector = Corrector(models, threads, device=device)
    access = Access(
        hosts=[name.lower() for name in allow_host or []],
        origins=[origin.lower().rstrip("/") for origin in allow_origin or []],
    )
    typer.echo(f"Write in your browser:  {listener.url}")
    typer.echo(f"LanguageTool clients:   {listener.url}/v2")
    if not listener.is_private:
        typer.echo("Anyone who can reach this port can use it, and texts travel unencrypted.", err=True)
    with suppress(KeyboardInterrupt):
        listener.serve(corrector, settings, Limits(max_characters, max_requests), access)
