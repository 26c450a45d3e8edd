// Shown at the address that was asked for, so a reload leads to that view.
{
  const RETRY_MS = 3000;
  const reopen = () => (location.pathname === "/" ? location.reload() : location.replace("/"));
  const look = async () => {
    const asking = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(RETRY_MS) };
    const reply = document.hidden ? null : await fetch("/", asking).catch(() => null);
    if (reply?.ok) reopen();
    else setTimeout(look, RETRY_MS);
  };
  document.querySelector("button").addEventListener("click", reopen);
  setTimeout(look, RETRY_MS);
}
