"""TeX as MathML Core, which browsers draw with no script or font of ours."""

import re
from html import escape

from math_core import LatexError, LatexToMathML

# The converter recurses in native code, where nesting deep enough overflows the stack and kills the
# process. Depth is bounded by length, provided that the formula cannot define macros.
MAX_FORMULA_CHARS = 2000
_DEFINES_MACRO = re.compile(r"\\(?:[a-zA-Z]*(?:command|def|environment)|g?let|Declare[a-zA-Z]*)(?![a-zA-Z])")

_CELL_STYLE = re.compile(r'<mtd style="[^"]*?text-align: ?(left|right)[^"]*"')
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


def maths_html(tex: str, *, display: bool) -> str:
    """MathML, or the source as code if it cannot be converted."""
    if len(tex) <= MAX_FORMULA_CHARS and not _DEFINES_MACRO.search(tex):
        try:
            mathml = _CONVERTER.convert_with_local_state(tex, displaystyle=display)
        except LatexError:
            pass
        else:
            # The page allows no inline styles, so alignment is left for its stylesheet.
            return _CELL_STYLE.sub(r'<mtd columnalign="\1"', mathml)
    return f'<code class="math">{escape(tex.strip())}</code>'
