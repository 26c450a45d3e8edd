import "./palette.css";
import { ListFilter, Search as SearchIcon, X } from "lucide-react";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { signedIn } from "../api/client";
import { filtersOn, isBlank, type Search } from "../api/search";
import { Button, IconButton } from "../components/Button";
import { count } from "../components/count";
import { navigate, useRoute } from "../routing";
import { useStore } from "../store";
import { searchOf } from "./address";
import { Filters } from "./Filters";
import { Results } from "./Results";
import type { Option, Section } from "./section";
import { useSections } from "./sources";
import { paletteHits, paletteOpen } from "./state";
import { useCursor } from "./useCursor";
import { useSettled } from "./useSettled";

const PAUSE_MS = 110;
/** Half-spelt pinyin is no query, but some phone keyboards compose every word, so it cannot wait for ever. */
const COMPOSING_PAUSE_MS = 600;

/** The search whose hit was opened last, for coming back to the next one. */
let unfinished: Search | null = null;
signedIn.subscribe(() => {
  unfinished = null;
  paletteOpen.set(false);
});

function toggleOnShortcut(event: KeyboardEvent): void {
  // A layout without Latin letters has the shortcut on the same key.
  const isK = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() === "k" : event.code === "KeyK";
  if (!isK || !(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
  event.preventDefault();
  if (event.repeat) return;
  const open = document.querySelector<HTMLDialogElement>("dialog[open]");
  if (!open) paletteOpen.set(true);
  else if (open.matches(".palette")) open.close();
}

export function Palette() {
  useEffect(() => {
    addEventListener("keydown", toggleOnShortcut, { capture: true });
    return () => removeEventListener("keydown", toggleOnShortcut, { capture: true });
  }, []);
  return useStore(paletteOpen) && <OpenPalette />;
}

function OpenPalette() {
  const { panel, params } = useRoute();
  const overGraph = panel === "brain";
  const [search, setSearch] = useState(() => {
    const kept = searchOf(overGraph ? params : {});
    return isBlank(kept) ? (unfinished ?? kept) : kept;
  });
  const [composing, setComposing] = useState(false);
  const [filtering, setFiltering] = useState(filtersOn(search) > 0);
  const sections = useSections(search, useSettled(search, composing ? COMPOSING_PAUSE_MS : PAUSE_MS));
  const cursor = useCursor(sections, choose);
  const dialog = useRef<HTMLDialogElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const listId = useId();
  const results = sections.flatMap((section) => (section.pinned ? [] : section.options));
  useLitHits(isBlank(search) ? null : results);

  useLayoutEffect(() => {
    dialog.current?.showModal();
    input.current?.select();
    unfinished = null;
  }, []);

  // Closing through the element gives the focus back to whatever had it.
  const close = () => dialog.current?.close();

  function choose(option: Option): void {
    unfinished = option.nodeId ? search : null;
    close();
    // The close event comes too late: the graph would show the note in the room that the palette left it.
    paletteOpen.set(false);
    if (option.act) option.act();
    else navigate(option.href);
  }

  function change(next: Search): void {
    setSearch(next);
    cursor.reset();
    document.getElementById(listId)?.scrollTo(0, 0);
  }

  return (
    <dialog
      ref={dialog}
      className="palette"
      aria-label="Search"
      data-over-graph={overGraph ? "" : undefined}
      onClose={() => paletteOpen.set(false)}
      onClick={(event) => event.target === event.currentTarget && close()}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <div className="palette-box">
        <SearchIcon />
        <input
          ref={input}
          role="combobox"
          aria-label="Search notes and panels"
          aria-autocomplete="list"
          aria-expanded={cursor.activeId !== undefined}
          aria-controls={listId}
          aria-activedescendant={cursor.activeId}
          placeholder="Search your notes"
          autoCapitalize="off"
          autoComplete="off"
          enterKeyHint="go"
          spellCheck={false}
          value={search.text}
          onChange={(event) => change({ ...search, text: event.target.value })}
          onCompositionStart={() => setComposing(true)}
          onCompositionEnd={() => setComposing(false)}
          onKeyDown={cursor.onKeyDown}
        />
        <Button
          variant="quiet"
          icon={ListFilter}
          aria-expanded={filtering}
          onClick={() => setFiltering(!filtering)}
        >
          Filters {filtersOn(search) > 0 && <b>{filtersOn(search)}</b>}
        </Button>
        <IconButton icon={X} label="Close" onClick={close} />
      </div>
      {filtering && <Filters search={search} onChange={change} />}
      <div role="status">
        {!isBlank(search) && results.length > 0 && (
          <span className="visually-hidden">{count(results.length, "result")}</span>
        )}
        <Lines sections={sections} kind="message" />
      </div>
      <Results
        id={listId}
        sections={sections}
        activeId={cursor.activeId}
        onPoint={cursor.point}
        onChoose={choose}
      />
      <Lines sections={sections} kind="remark" />
    </dialog>
  );
}

function Lines({ sections, kind }: { sections: readonly Section[]; kind: "message" | "remark" }) {
  return sections.map(
    (section) =>
      section[kind] && (
        <p key={section.label} className={`palette-${kind}`}>
          {section[kind]}
        </p>
      ),
  );
}

function useLitHits(results: readonly Option[] | null): void {
  // As text, so that the graph is painted again only when the hits differ.
  const ids = JSON.stringify(results?.flatMap((option) => option.nodeId ?? []) ?? null);
  useEffect(() => {
    paletteHits.set(JSON.parse(ids));
    return () => paletteHits.set(null);
  }, [ids]);
}
