import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { useSheetDrag } from "../gestures/useSheetDrag";
import { IconButton } from "./Button";

/** A modal that is open while it is mounted: centred on a desktop, a bottom sheet on a phone. */
export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ReactNode;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  // Closing through the element gives the focus back to whatever opened it.
  const close = () => dialog.current?.close();

  useEffect(() => dialog.current?.showModal(), []);
  useSheetDrag(dialog, close);

  return (
    <dialog
      ref={dialog}
      className="dialog"
      aria-labelledby={titleId}
      onClose={onClose}
      onClick={(event) => event.target === event.currentTarget && close()}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <div className="dialog-body">
        <header>
          <h2 id={titleId}>{title}</h2>
          <IconButton icon={X} label="Close" onClick={close} />
        </header>
        {children}
      </div>
    </dialog>
  );
}
