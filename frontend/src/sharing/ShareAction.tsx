import { Share2 } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { IconButton } from "../components/Button";
import { isShareable } from "./extents";

const ShareNote = lazy(() => import("./ShareNote"));

export function ShareAction({ path }: { path: string }) {
  const [open, setOpen] = useState(false);
  if (!isShareable(path)) return null;
  return (
    <>
      <IconButton icon={Share2} label="Share" onClick={() => setOpen(true)} />
      <Suspense>{open && <ShareNote path={path} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
