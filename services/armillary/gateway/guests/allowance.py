"""A token bucket, and the refusal when one is empty."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from armillary.infra.errors import ArmillaryError


class BusyError(ArmillaryError):
    status = 429

    def __init__(self) -> None:
        super().__init__("This link is busy. Try again in a moment.")


class Allowance:
    """Grows by `rate` each second, up to `burst`. It may be overdrawn, since a cost is often known only afterwards."""

    def __init__(self, rate: float, burst: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate, self._burst, self._clock = rate, burst, clock
        self._left, self._at = burst, clock()

    @property
    def wait(self) -> float:
        """The seconds until it is no longer overdrawn."""
        self.spend(0)
        return max(0, -self._left / self._rate)

    def spend(self, amount: float) -> None:
        now = self._clock()
        self._left = min(self._burst, self._left + (now - self._at) * self._rate) - amount
        self._at = now

    def take(self, amount: float = 1) -> None:
        if self.wait:
            raise BusyError
        self.spend(amount)


class Seats:
    """How many may be inside at once, for each link and in all."""

    def __init__(self, each: int, total: int) -> None:
        self._each, self._total = each, total
        self._taken: Counter[str] = Counter()

    @contextmanager
    def taken(self, link: str) -> Iterator[None]:
        if self._taken[link] >= self._each or self._taken.total() >= self._total:
            raise BusyError
        self._taken[link] += 1
        try:
            yield
        finally:
            self._taken[link] -= 1
            if not self._taken[link]:
                del self._taken[link]
