import type { GraphNode } from "../../../api/types";
import type { Body } from "./scene";

interface Haystack {
  title: string;
  tags: string[];
  all: string;
}

/** Letters that Unicode does not decompose into a base and an accent. */
const PLAIN: Record<string, string> = { ß: "ss", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ı: "i", ς: "σ" };

/** Drops case, accents and width. Kana voicing marks stay: they make a different word. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[ßøłđæœıς]/g, (letter) => PLAIN[letter] ?? letter)
    .normalize("NFC");
}

// An unchanged node keeps its identity across deltas, so each is folded once.
const haystacks = new WeakMap<GraphNode, Haystack>();

function haystack(node: GraphNode): Haystack {
  let found = haystacks.get(node);
  if (!found) {
    const title = fold(node.title);
    const tags = node.tags.map(fold);
    found = { title, tags, all: [title, fold(`${node.id}\n${node.description ?? ""}`), ...tags].join("\n") };
    haystacks.set(node, found);
  }
  return found;
}

/**
 * The bodies that hold every word of the query, best first, or null for a blank query.
 * `#tag` asks for that tag or one nested under it; while no tag has that name, for those that begin so.
 */
export function filterBodies(bodies: readonly Body[], query: string): Body[] | null {
  const terms = fold(query).split(/\s+/).filter(Boolean);
  if (terms.length === 0) return null;
  const words = terms.filter((term) => !term.startsWith("#"));

  let found = bodies;
  for (const term of terms.filter((each) => each.startsWith("#"))) {
    const name = term.slice(1);
    const exact = (tag: string) => tag === name || tag.startsWith(`${name}/`);
    const known = bodies.some((body) => haystack(body.node).tags.some(exact));
    const wanted = known ? exact : (tag: string) => tag.startsWith(name);
    found = found.filter((body) => haystack(body.node).tags.some(wanted));
  }

  const phrase = words.join(" ");
  const tier = (title: string) => {
    if (title === phrase) return 0;
    if (title.startsWith(phrase)) return 1;
    return words.every((word) => title.includes(word)) ? 2 : 3;
  };
  return found
    .filter((body) => words.every((word) => haystack(body.node).all.includes(word)))
    .map((body) => ({ body, tier: tier(haystack(body.node).title) }))
    .sort((a, b) => a.tier - b.tier)
    .map(({ body }) => body);
}
