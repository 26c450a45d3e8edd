import { MessageCircleQuestionMark, Sparkle } from "lucide-react";
import type { Search } from "../../api/search";
import { href } from "../../routing";
import { searchParams } from "../address";
import type { Option, Section } from "../section";
import { useGraphView } from "./useGraphView";

export function useActions(search: Search, found: boolean): Section {
  const view = useGraphView();
  const question = search.text.trim();
  const options: Option[] = [];
  if (question) {
    options.push({
      key: "ask",
      href: href("ask", null, { q: question }),
      content: (
        <>
          <MessageCircleQuestionMark />
          <span className="truncate">
            Ask this <q>{question}</q>
          </span>
        </>
      ),
    });
  }
  if (found) {
    options.push({
      key: "light",
      href: href("brain", null, { ...view, ...searchParams(search) }),
      content: (
        <>
          <Sparkle />
          <span>Keep these lit on the graph</span>
        </>
      ),
    });
  }
  return { label: "Actions", options, pinned: true };
}
