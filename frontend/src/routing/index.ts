import { createStore, useStore } from "../store";
import { href, type Params, parseRoute, type Route } from "./route";

export { href, nodeHref, type Params, parseRoute, type Route } from "./route";

const route = createStore(parseRoute(location.hash));
let shown = location.hash;

function readLocation(): void {
  if (location.hash === shown) return;
  shown = location.hash;
  route.set(parseRoute(shown));
}

addEventListener("hashchange", readLocation);

export function useRoute(): Route {
  return useStore(route);
}

/** Goes to an address made by `href`. The route changes at once, so it can drive a controlled input. */
export function navigate(to: string, { replace = false } = {}): void {
  if (to === location.hash) return;
  if (replace) history.replaceState(history.state, "", to);
  else history.pushState(null, "", to);
  readLocation();
}

/** Changes some of the present view's parameters without adding to the history. Null removes one. */
export function setParams(changes: Params): void {
  const { panel, target, params } = route.get();
  navigate(href(panel, target, { ...params, ...changes }), { replace: true });
}
