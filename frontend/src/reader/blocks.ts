import { groupBy } from "../groupBy";

const sources = new WeakMap<Node, string>();

const sourceOf = (node: Node) => (node instanceof Element ? node.outerHTML : `#${node.textContent}`);

/**
 * Makes `container` show `html`, leaving in place each top-level block that did not change. An edit elsewhere
 * then keeps the scroll position, the selection, opened callouts and playing media.
 */
export function showBlocks(
  container: Element,
  html: string,
  prepare: (fresh: DocumentFragment) => void,
): void {
  const template = document.createElement("template");
  template.innerHTML = html;
  prepare(template.content);

  const fresh = [...template.content.childNodes].filter(isVisible);
  const shown = groupBy([...container.childNodes].reverse(), (node) => sources.get(node));
  const wanted = fresh.map((node) => {
    const source = sourceOf(node);
    sources.set(node, source);
    return shown.get(source)?.pop() ?? node;
  });

  for (const unused of shown.values()) for (const node of unused) node.remove();
  let next = container.firstChild;
  for (const node of wanted) {
    if (node === next) next = node.nextSibling;
    else container.insertBefore(node, next);
  }
}

/** The line breaks between blocks are all alike, so matching them would shuffle the blocks around them. */
function isVisible(node: Node): boolean {
  return !(node instanceof Text && /^\n+$/.test(node.data) && !isInline(node.previousSibling));
}

function isInline(node: Node | null): boolean {
  return node instanceof Element && node.matches("a, b, code, em, i, mark, span, strong");
}
