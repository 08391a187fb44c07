"""`hitbox serve`: a page with no seats, which follows play from file to file."""

import asyncio
from collections.abc import Callable

from tracker.journal.following import PlayFollower
from tracker.journal.game import Game
from tracker.model.errors import Warn
from tracker.views.hazard_odds import HazardOdds
from tracker.web.api import PageState
from tracker.web.link import Link
from tracker.web.server import Server

POLL_SECONDS = 0.1


async def serve_read_only(follower: PlayFollower, link: Link, warn: Warn) -> None:
    loop = asyncio.get_running_loop()

    def keep(done: "asyncio.Future[Callable[[], None]]") -> None:
        done.result()()
        server.changed()

    def in_background(work: Callable[[], Callable[[], None]]) -> None:
        loop.run_in_executor(None, work).add_done_callback(keep)

    def follow() -> Game:
        """The game that was named, wherever the page has gone on to."""
        if follower.poll():
            shown = follower.shown
            if shown.game is not server.showing.game:
                server.showing = show(shown.game)
            if shown.problem and not server.showing.notice:
                warn(shown.problem)
            # The problem itself names a path on this computer.
            server.showing.notice = "The game's file cannot be read, so this may be old." if shown.problem else ""
            server.changed()
        if follower.named is not follower.shown:
            follower.named.poll()
        return follower.named.game

    async def keep_following() -> None:
        while True:
            follow()
            await asyncio.sleep(POLL_SECONDS)

    def show(game: Game) -> PageState:
        return PageState(game, HazardOdds(in_background), None)

    server = Server(link, show(follower.shown.game), warn)
    server.game_for_scripts = follow
    await asyncio.gather(server.run(), keep_following())
