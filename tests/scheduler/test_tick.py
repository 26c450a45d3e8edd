import threading
from concurrent.futures import ThreadPoolExecutor

from armillary.scheduler import tick


def test_slow_steps_hold_up_neither_the_next_tick_nor_the_steps_behind_them(servers, monkeypatch):
    done, entered, release = [], threading.Semaphore(0), threading.Event()

    def slow(_db):
        entered.release()
        release.wait(60)

    steps = [lambda _: done.append("first"), slow, lambda db: slow(db), lambda _: done.append("last")]
    monkeypatch.setattr(tick, "_BUSY", {step: threading.Lock() for step in steps})
    with ThreadPoolExecutor(tick.THREADS) as worker:
        try:
            for _ in range(2):
                worker.submit(tick.tick)
                assert entered.acquire(timeout=30)
            worker.submit(tick.tick).result(30)
            assert done == ["first", "first", "first", "last"]
        finally:
            release.set()
