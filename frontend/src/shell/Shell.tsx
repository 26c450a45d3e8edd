import { Suspense, useEffect, useLayoutEffect, useRef } from "react";
import { Empty, Loading } from "../components/States";
import { showTipsOnTap } from "../gestures/tapTips";
import { goLive } from "../live/connection";
import { useAttention } from "../needs/useAttention";
import { Palette } from "../palette/Palette";
import { PANELS } from "../panels/registry";
import { href, useRoute } from "../routing";
import { HOME_PANEL } from "../routing/route";
import { DemoBanner } from "./DemoBanner";
import { Help } from "./help/Help";
import { followOnScreenKeyboard } from "./keyboardRoom";
import { Navigation } from "./Navigation";
import { Notice } from "./Notice";
import { PanelBoundary } from "./PanelBoundary";

export function Shell() {
  const route = useRoute();
  const panel = PANELS.find((each) => each.id === route.panel);
  const main = useRef<HTMLElement>(null);

  // A layout effect, so that the stream is opened before any query of the first render is sent.
  useLayoutEffect(goLive, []);
  useEffect(followOnScreenKeyboard, []);
  useEffect(showTipsOnTap, []);

  // The targets of other panels are ids, which say nothing in a tab.
  const note = route.panel === HOME_PANEL ? route.target : null;
  const subject = note?.split("/").at(-1)?.replace(/\.md$/i, "") ?? panel?.label ?? "Not found";
  const needs = useAttention();
  useEffect(() => {
    document.title = `${needs > 0 ? `(${needs}) ` : ""}${subject} · Armillary`;
  }, [subject, needs]);

  return (
    <div className="shell">
      <button type="button" className="skip button button-primary" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Navigation current={route.panel} />
      <main ref={main} tabIndex={-1}>
        <DemoBanner />
        <Help />
        <PanelBoundary key={route.panel}>
          <Suspense fallback={<Loading label={`Loading ${panel?.label}…`} />}>
            {panel ? <panel.View /> : <NoSuchView />}
          </Suspense>
        </PanelBoundary>
        <Notice />
      </main>
      <Palette />
    </div>
  );
}

function NoSuchView() {
  return (
    <Empty title="Nothing at this address">
      <p>
        Check the link, or <a href={href(HOME_PANEL)}>go to the graph</a>.
      </p>
    </Empty>
  );
}
