import { filtersOn, type Search } from "../../api/search";
import { PANELS } from "../../panels/registry";
import { href } from "../../routing";
import type { Section } from "../section";

export function panelJumps(search: Search): Section {
  const start = search.text.trim().toLowerCase();
  const named = filtersOn(search) ? [] : PANELS.filter(({ label }) => label.toLowerCase().startsWith(start));
  return {
    label: "Go to",
    options: named.map((panel) => ({
      key: panel.id,
      href: href(panel.id),
      content: (
        <>
          <panel.icon />
          <span>{panel.label}</span>
        </>
      ),
    })),
  };
}
