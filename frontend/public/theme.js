// Blocks the first paint, so that the page never flashes the wrong theme. src/design/theme.ts takes over.
{
  let choice = null;
  try {
    choice = localStorage.getItem("armillary.theme");
  } catch {
    // Storage is blocked: follow the system.
  }
  const system = matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark";
  document.documentElement.dataset.theme = choice === "light" || choice === "dark" ? choice : system;
}
