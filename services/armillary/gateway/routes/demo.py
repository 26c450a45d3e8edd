"""The simulated fleet."""

from anyio import to_thread
from fastapi import APIRouter, Request

from armillary.domain.demo.stage import Cast, Demo, demo_status, remove_demo, set_up_demo
from armillary.gateway.demo_player import DemoPlayer
from armillary.infra.db import transaction

router = APIRouter(tags=["agents"])


def _set_up() -> Cast:
    with transaction() as db:
        return set_up_demo(db)


def _remove() -> None:
    with transaction() as db:
        remove_demo(db)


@router.get("/api/demo")
def demo() -> Demo:
    with transaction() as db:
        return demo_status(db)


@router.post("/api/demo", status_code=204)
async def play_demo(request: Request) -> None:
    """Plays about ten minutes of work on three simulated hosts, from the start."""
    player: DemoPlayer = request.state.demo
    async with player.turn:
        await player.stop()
        await player.start(await to_thread.run_sync(_set_up))


@router.delete("/api/demo", status_code=204)
async def end_demo(request: Request) -> None:
    """Removes the simulated hosts and all that they sent."""
    player: DemoPlayer = request.state.demo
    async with player.turn:
        await player.stop()
        await to_thread.run_sync(_remove)
