import { type MouseEvent, useMemo } from "react";
import type { GraphNode } from "../../api/types";
import { href, navigate, nodeHref, parseRoute, setParams, useRoute } from "../../routing";
import type { LayoutName } from "./sky/Arrangement";

// Groups are named by their vault, so a name may hold the comma that separates them.
const escapeGroup = (group: string) => group.replaceAll("%", "%25").replaceAll(",", "%2C");
const unescapeGroup = (text: string) => text.replaceAll("%2C", ",").replaceAll("%25", "%");

/** The view's address: `#/brain/<target>?at=<anchor>&q=<filter>&layout=force&hide=<group>,<group>`. */
export function useBrainRoute() {
  const { target, params } = useRoute();
  const { at, q, ...view } = params;
  const { layout, hide } = view;
  const hidden: ReadonlySet<string> = useMemo(() => new Set(hide?.split(",").map(unescapeGroup)), [hide]);
  return {
    target,
    anchor: at ?? null,
    query: q ?? "",
    layout: (layout === "force" ? "force" : "rings") as LayoutName,
    hidden,
    setQuery: (text: string) => setParams({ q: text }),
    setLayout: (name: LayoutName) => setParams({ layout: name === "force" ? name : null }),
    setHidden: (groups: Iterable<string>) => setParams({ hide: Array.from(groups, escapeGroup).join(",") }),
    open(node: GraphNode | null) {
      const kept = { q, ...view };
      navigate(node ? nodeHref(node, kept) : href("brain", null, kept));
    },
    /** Links in a note know nothing of the view, so they are given its layout and lights as they are followed. */
    keepViewOnLink(event: MouseEvent) {
      const link = event.target instanceof Element ? event.target.closest("a") : null;
      const address = link?.getAttribute("href");
      if (!link || !address?.startsWith("#/brain")) return;
      const to = parseRoute(address);
      link.setAttribute("href", href(to.panel, to.target, { ...to.params, ...view }));
    },
  };
}
