"""What the rest of Armillary calls to render. Everything returned here is sanitised."""

from collections.abc import Mapping

from pydantic import JsonValue

from armillary.domain.vault.render.elements import Element, walk
from armillary.domain.vault.render.highlight import Highlighter
from armillary.domain.vault.render.library import Library, Page
from armillary.domain.vault.render.parsed import parse
from armillary.domain.vault.render.properties import property_values
from armillary.domain.vault.render.sanitise import sanitise
from armillary.domain.vault.render.shelf import Shelf
from armillary.domain.vault.render.writer import Writer, without_title


def render_note(page: Page, library: Library) -> str:
    shelf = Shelf(library, page.path)
    parsed = shelf.put(page)
    blocks = without_title(page, parsed.root.children)
    return sanitise(Writer(shelf, page.path, parsed.targets).whole(blocks, parsed))


def render_passages(path: str, passages: list[str], library: Library) -> list[str]:
    """Pieces of the note at `path`, each on its own. They share one note's limits."""
    parsed = [parse(passage, library.flavour) for passage in passages]
    writer = Writer(Shelf(library, path), path, {target for one in parsed for target in one.targets})
    return [sanitise(writer.whole(one.root.children, one)) for one in parsed]


def render_properties(path: str, properties: Mapping[str, JsonValue], library: Library) -> dict[str, list[str]]:
    """Each property's values as inline HTML."""
    values = {name: property_values(name, value, library.flavour) for name, value in properties.items()}
    everything = Element("root", children=[e for each in values.values() for value in each for e in value])
    targets = {element.destination.target for element in walk(everything) if element.destination}
    writer = Writer(Shelf(library, path), path, targets)
    return {name: [sanitise(writer.contents(value)) for value in each] for name, each in values.items()}


def render_source(text: str, language: str) -> str:
    """Text as a block of code."""
    return sanitise(Highlighter().block(text, language))
