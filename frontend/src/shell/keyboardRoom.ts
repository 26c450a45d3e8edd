/** Keeps `--keyboard` at the height that an on-screen keyboard covers. Returns the function that stops it. */
export function followOnScreenKeyboard(): () => void {
  const life = new AbortController();
  const seen = visualViewport;
  function measure(): void {
    // Pinching in shrinks the viewport too.
    const covered = seen && seen.scale < 1.01 ? innerHeight - seen.height - seen.offsetTop : 0;
    document.documentElement.style.setProperty("--keyboard", `${Math.max(0, Math.round(covered))}px`);
  }
  for (const name of ["resize", "scroll"]) seen?.addEventListener(name, measure, { signal: life.signal });
  return () => life.abort();
}
