"""The read-only view of `hitbox serve`, which follows a game's file."""

import asyncio
from collections.abc import Callable

from tracker.journal.follower import Follower
from tracker.journal.game import Game
from tracker.model.errors import Warn
from tracker.views.hazard_odds import HazardOdds
from tracker.web.link import Link
from tracker.web.page_state import PageState
from tracker.web.server import Server

POLL_SECONDS = 0.1
Work = Callable[[], Callable[[], None]]


async def serve(game: Game, link: Link, warn: Warn) -> None:
    loop, follower = asyncio.get_running_loop(), Follower(game)

    def keep(done: "asyncio.Future[Callable[[], None]]") -> None:
        done.result()()
        server.changed()

    def in_background(work: Work) -> None:
        loop.run_in_executor(None, work).add_done_callback(keep)

    def follow() -> None:
        if not follower.poll():
            return
        if follower.game is not server.showing.game:
            server.showing = show(follower.game)
        if follower.problem and not server.showing.notice:
            warn(follower.problem)
        # The problem itself names a path on this computer.
        server.showing.notice = "The game's file cannot be read, so this may be old." if follower.problem else ""
        server.changed()

    async def keep_following() -> None:
        while True:
            follow()
            await asyncio.sleep(POLL_SECONDS)

    def show(game: Game) -> PageState:
        return PageState(game, HazardOdds(in_background), None)

    server = Server(link, show(game), warn)
    server.before_reading = follow
    await asyncio.gather(server.run(), keep_following())
