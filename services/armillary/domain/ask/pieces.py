"""Puts an answer together from pieces that may come twice, late or never."""


class Pieces:
    """`text` is always a true beginning of the answer: a piece waits until the gap before it is filled."""

    def __init__(self) -> None:
        self.text = ""
        self._early: list[tuple[int, str]] = []

    def add(self, at: int, piece: str) -> None:
        waiting, self._early = sorted([*self._early, (at, piece)]), []
        for start, text in waiting:
            if start > len(self.text):
                self._early.append((start, text))
            else:
                self.text += text[len(self.text) - start :]
