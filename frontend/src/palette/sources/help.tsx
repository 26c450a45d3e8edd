import { filtersOn, type Search } from "../../api/search";
import { HELP } from "../../shell/help/state";
import type { Section } from "../section";

export function helpActions(search: Search): Section {
  const typed = search.text.trim().toLowerCase();
  const isMeant = (words: string) => !typed || (typed.length > 1 && ` ${words}`.includes(` ${typed}`));
  const named = filtersOn(search)
    ? []
    : HELP.filter(({ label, words }) => isMeant(`${label.toLowerCase()} ${words}`));
  return {
    label: "Help",
    options: named.map(({ label, icon: Icon, open }) => ({
      key: label,
      href: location.hash || "#/",
      act: open,
      content: (
        <>
          <Icon />
          <span>{label}</span>
        </>
      ),
    })),
  };
}
