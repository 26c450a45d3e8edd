import { Bell, Orbit, Search, Server, Smartphone } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { Button } from "../../components/Button";
import { useSwipe } from "../../gestures/useSwipe";
import { SEARCH_KEYS } from "./shortcuts";
import { tour } from "./state";

const touch = matchMedia("(pointer: coarse)").matches;
const STEPS = [
  {
    icon: Orbit,
    title: "This is what you know",
    text: `Each body is a note. ${
      touch
        ? "Tap one to read it, drag to move and pinch to zoom."
        : "Click one to read it, drag to move and scroll to zoom."
    } Cyan shows where an agent is at work.`,
  },
  {
    icon: Search,
    title: "Find it, or ask",
    text: `Search${touch ? "" : ` (${SEARCH_KEYS})`} looks through your notes and sessions. Ask answers a question from your notes, and cites them.`,
  },
  {
    icon: Server,
    title: "Bring in your agents",
    text: "Hosts gives you one line to paste on each machine. Its sessions then appear live under Agents.",
  },
  {
    icon: Bell,
    title: "Know when you are needed",
    text: "Needs me gathers whatever waits for you: a question, an approval, a job that failed.",
  },
  {
    icon: Smartphone,
    title: "Take it with you",
    text: touch
      ? "The menu shows how to put Armillary on your home screen, and has this tour again."
      : "Settings has a QR code that signs your phone in, and this tour again. Press ? for every shortcut.",
  },
] as const;

/** A card beside the graph, and no modal: everything stays in reach while it shows. */
export function Tour({ step, asked }: { step: number; asked: boolean }) {
  const { icon: Icon, title, text } = STEPS[step] ?? STEPS[0];
  const last = step === STEPS.length - 1;
  const next = useRef<HTMLButtonElement>(null);
  const card = useSwipe((by) => STEPS[step + by] && turn(by));

  useEffect(() => {
    if (asked) next.current?.focus();
  }, [asked]);

  function turn(by: number): void {
    // Back is about to go, and would take the focus with it.
    if (step + by === 0) next.current?.focus();
    tour.set({ step: step + by, asked });
  }

  function end(): void {
    card.current?.closest("main")?.focus();
    tour.set(null);
  }

  function endOnEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape") return;
    event.preventDefault();
    end();
  }

  return (
    <section ref={card} className="tour" aria-label="Tour" onKeyDown={endOnEscape}>
      <div aria-live="polite" aria-atomic="true">
        <p className="eyebrow">
          <Icon /> {step + 1} of {STEPS.length}
        </p>
        <h2>{title}</h2>
        <p>{text}</p>
      </div>
      <footer>
        {!last && (
          <Button variant="quiet" className="tour-skip" onClick={end}>
            Skip the tour
          </Button>
        )}
        {step > 0 && <Button onClick={() => turn(-1)}>Back</Button>}
        <Button ref={next} variant="primary" onClick={last ? end : () => turn(1)}>
          {last ? "Done" : "Next"}
        </Button>
      </footer>
    </section>
  );
}
