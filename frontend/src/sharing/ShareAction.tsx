import { Share2 } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { createPortal } from "react-dom";
import { IconButton } from "../components/Button";
import { isShareable } from "./extents";

const ShareNote = lazy(() => import("./ShareNote"));

export function ShareAction({ path }: { path: string }) {
  const [open, setOpen] = useState(false);
  if (!isShareable(path)) return null;
  return (
    <>
      <IconButton icon={Share2} label="Share" onClick={() => setOpen(true)} />
      {/* Outside the reader's bar, whose styles would reach it. */}
      <Suspense>
        {open && createPortal(<ShareNote path={path} onClose={() => setOpen(false)} />, document.body)}
      </Suspense>
    </>
  );
}
