"""Offers the tools over the protocol. Each call runs on a thread of its own."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from typing import Annotated, Any, TypeAlias

import anyio
import anyio.to_thread
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import BaseModel, Field

from mmcore import _core
from mmcore.agents import answers, tools
from mmcore.errors import Error
from mmcore.service.session import Session

# The most CPU seconds that a call may ask for.
MAX_SECONDS = 600
# How many searches run at once. Others wait their turn, and `find` and `show` wait for none.
MAX_SEARCHES = 8
# How many seconds pass between two reports of progress.
PROGRESS_EVERY = 1.0
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)

_Context: TypeAlias = Context[Any, Any]
_Seconds = Annotated[
    float | None, Field(gt=0, le=MAX_SECONDS, description="CPU seconds for each theorem.")
]


class _Call:
    """What the thread of one call and the server tell each other."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self.news = "waiting for other calls"

    def tell(self, news: str) -> None:
        self.news = news


async def _answer(
    context: _Context,
    work: Callable[[_Call], BaseModel],
    limiter: anyio.CapacityLimiter | None = None,
) -> CallToolResult:
    """Run `work` beside the server, with reports of progress, until it ends or is cancelled."""
    call = _Call()
    start = time.monotonic()

    def run() -> BaseModel | Error:
        call.tell("working")
        try:
            return work(call)
        except Error as error:
            return error

    async def report() -> None:
        while True:
            await anyio.sleep(PROGRESS_EVERY)
            await context.report_progress(round(time.monotonic() - start, 1), message=call.news)

    try:
        async with anyio.create_task_group() as group:
            group.start_soon(report)
            answer = await anyio.to_thread.run_sync(run, abandon_on_cancel=True, limiter=limiter)
            group.cancel_scope.cancel()
    finally:
        call.cancelled.set()
    if isinstance(answer, Error):
        raise ToolError(str(answer)) from answer
    return CallToolResult(
        content=[TextContent(type="text", text=answer.model_dump_json(exclude_defaults=True))],
        structured_content=answer.model_dump(exclude_defaults=True),
    )


def make_server(session: Session, default_seconds: float, may_write: bool) -> MCPServer[Any]:
    instructions = files("mmcore.agents").joinpath("instructions.md").read_text(encoding="utf-8")
    server = MCPServer[Any](
        "mmcore", instructions=instructions, version=_core.VERSION, log_level="WARNING"
    )
    searches = anyio.CapacityLimiter(MAX_SEARCHES)

    @server.tool(annotations=_READS)
    async def check(
        context: _Context, sketch: str, seconds: _Seconds = None, with_proof: bool = False
    ) -> Annotated[CallToolResult, answers.Checked]:
        """Prove a sketch, or one formula. The answer lists the steps that need mending."""
        limit = seconds or default_seconds

        def work(call: _Call) -> BaseModel:
            return tools.check(session, sketch, limit, with_proof, call.cancelled.is_set, call.tell)

        return await _answer(context, work, searches)

    @server.tool(annotations=_READS)
    async def find(
        context: _Context,
        query: Annotated[str, Field(description="Words, a label, a symbol, or a pattern.")] = "",
        goal: Annotated[str, Field(description="A formula to prove, in place of a query.")] = "",
        at: Annotated[str, Field(description="The stored theorem whose proof needs it.")] = "",
        limit: Annotated[int, Field(ge=1, le=50)] = 8,
    ) -> Annotated[CallToolResult, answers.Found]:
        """Find usable lemmas and notation. In a pattern `_` is any term: `abs(_ + _) <= _`."""
        return await _answer(context, lambda _: tools.find(session, query, goal, at, limit))

    @server.tool(annotations=_READS)
    async def show(
        context: _Context, name: str, with_proof: bool = False
    ) -> Annotated[CallToolResult, answers.Shown]:
        """Show a label or a symbol. For an open theorem, this gives the start of its sketch."""
        return await _answer(context, lambda _: tools.show(session, name, with_proof))

    @server.tool(annotations=_READS)
    async def shorten(
        context: _Context, label: str, seconds: _Seconds = None
    ) -> Annotated[CallToolResult, answers.Shortened]:
        """Look for a shorter proof of a stored theorem, or of one that `check` has proved."""
        limit = seconds or default_seconds

        def work(call: _Call) -> BaseModel:
            return tools.shorten(session, label, limit, call.cancelled.is_set)

        return await _answer(context, work, searches)

    if may_write:

        @server.tool(annotations=ToolAnnotations(read_only_hint=False, open_world_hint=False))
        async def save(context: _Context, label: str) -> Annotated[CallToolResult, answers.Saved]:
            """Put a proof from `check` or `shorten` into the database's file, with its lemmas."""
            return await _answer(context, lambda _: tools.save(session, label))

    return server


def serve(session: Session, default_seconds: float, may_write: bool) -> None:
    """Answer a client on standard input and output, until it leaves."""
    threading.Thread(target=_prepare, args=[session], daemon=True).start()
    make_server(session, default_seconds, may_write).run("stdio")


def _prepare(session: Session) -> None:
    """Load while the client starts. If that fails, the first call meets the same error."""
    with suppress(Error):
        session.loaded().prover()
        session.loaded().database._finder.prepare()
