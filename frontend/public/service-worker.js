// Keeps one page, for when the server is out of reach. The dashboard itself always comes from the server, so no
// old version can linger, and nothing of the vault, the API or a share is ever stored here.
const CACHE = "armillary-shell";
const OFFLINE = "/offline.html";
const PARTS = ["/offline.css", "/offline.js", "/theme.js", "/favicon.svg"];
// Away from its private network, a phone's request hangs instead of failing.
const PATIENCE_MS = 10_000;

async function keep() {
  await (await caches.open(CACHE)).addAll([OFFLINE, ...PARTS]);
}

/** A proxy's reply for a server that is down. The gateway's own errors are JSON, and say what to do. */
function isFromProxy(reply) {
  return [502, 503, 504].includes(reply.status) && !reply.headers.get("content-type")?.includes("json");
}

async function openDashboard(request) {
  const asked = fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const reply = await Promise.race([asked, late]).catch(() => undefined);
  if (reply && !isFromProxy(reply)) return reply;
  return (await caches.match(OFFLINE).catch(() => undefined)) ?? asked;
}

addEventListener("install", (event) => event.waitUntil(keep().then(() => skipWaiting())));

addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname, search } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin) return;
  if (request.mode === "navigate" && pathname === "/") {
    const reply = openDashboard(request);
    event.respondWith(reply);
    event.waitUntil(reply.then(keep).catch(() => undefined));
  } else if (PARTS.includes(pathname) && search === "?kept") {
    // Only the offline page asks for them so, and it must not wait on the server again.
    event.respondWith(caches.match(pathname).then((kept) => kept ?? fetch(request)));
  }
});
