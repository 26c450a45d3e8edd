const ACTIVE = "a, button, input, select, textarea, label, summary, canvas";
const MARGIN = 8;

/** A finger cannot hover, so a tap shows the `title` of whatever has no other use for it. Returns its stop. */
export function showTipsOnTap(): () => void {
  const life = new AbortController();
  const tip = Object.assign(document.createElement("p"), { className: "tap-tip", role: "tooltip" });

  function show({ pointerType, target, clientX, clientY }: PointerEvent): void {
    if (pointerType !== "touch" || !(target instanceof Element) || target.closest(ACTIVE)) return;
    const text = target.closest("[title]")?.getAttribute("title");
    if (!text) return;
    tip.textContent = text;
    tip.style.left = "0";
    (target.closest("dialog") ?? document.body).append(tip);
    const { width, height } = tip.getBoundingClientRect();
    const above = clientY - height - 3 * MARGIN;
    tip.style.left = `${Math.max(MARGIN, Math.min(clientX - width / 2, innerWidth - width - MARGIN))}px`;
    tip.style.top = `${above < MARGIN ? clientY + 3 * MARGIN : above}px`;
  }

  // A touch that scrolls ends in pointercancel instead.
  addEventListener("pointerup", show, { signal: life.signal });
  for (const name of ["pointerdown", "keydown", "hashchange"]) {
    addEventListener(name, () => tip.remove(), { signal: life.signal, capture: true });
  }
  life.signal.addEventListener("abort", () => tip.remove());
  return () => life.abort();
}
