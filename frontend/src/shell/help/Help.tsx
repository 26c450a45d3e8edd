import { useEffect, useState } from "react";
import { useRoute } from "../../routing";
import { HOME_PANEL } from "../../routing/route";
import { useStore } from "../../store";
import { PhoneDialog } from "./PhoneDialog";
import { ShortcutSheet } from "./ShortcutSheet";
import { offerTour, openSheet, tour } from "./state";
import { Tour } from "./Tour";

const TYPING = "input:not([type=radio], [type=range], [type=checkbox]), textarea, select, [contenteditable]";

function openOnQuestionMark(event: KeyboardEvent): void {
  // Some layouts need AltGr for it, which Windows reports as Ctrl and Alt.
  if (event.key !== "?" || event.metaKey || event.ctrlKey !== event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]") || document.activeElement?.matches(TYPING)) return;
  event.preventDefault();
  openSheet.set("shortcuts");
}

/** The tour, the shortcut sheet and the way onto a phone. */
export function Help() {
  const { panel, target, params } = useRoute();
  const sheet = useStore(openSheet);
  const touring = useStore(tour);
  const atHome = panel === HOME_PANEL && target === null;
  // Whoever follows a link has come for what it leads to. The tour waits for another visit.
  const [cameHome] = useState(atHome && Object.keys(params).length === 0);
  const close = () => openSheet.set(null);

  useEffect(() => {
    if (cameHome) offerTour();
  }, [cameHome]);

  useEffect(() => {
    addEventListener("keydown", openOnQuestionMark);
    return () => removeEventListener("keydown", openOnQuestionMark);
  }, []);

  return (
    <>
      {touring && atHome && <Tour {...touring} />}
      {sheet === "shortcuts" && <ShortcutSheet onClose={close} />}
      {sheet === "phone" && <PhoneDialog onClose={close} />}
    </>
  );
}
