"""Runs axe-core, from the dashboard's own packages, in a page."""

from pathlib import Path

_SOURCE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
_RUN = """async (within) => {
    // What is fading in has too little contrast.
    const fades = document.getAnimations().filter(({ effect }) => effect.getComputedTiming().endTime < 1000);
    await Promise.allSettled(fades.map((fade) => fade.finished));
    const { violations } = await axe.run(within, { resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""


def serious_violations(page, within="html"):
    """A line for each of the first elements that break a serious or critical rule."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_SOURCE.read_text())
    return page.evaluate(_RUN, within)
