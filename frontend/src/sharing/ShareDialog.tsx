import "./sharing.css";
import { useMutation } from "@tanstack/react-query";
import { Link } from "lucide-react";
import { type FormEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { createShare, type Extent, useExposure, useLink } from "../api/shares";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Field } from "../components/Field";
import { href } from "../routing";
import { Exposure } from "./Exposure";
import { FreshLink } from "./FreshLink";
import { expiryAfter, Lifetime, USUAL_HOURS } from "./Lifetime";

interface ShareDialogProps {
  extent: Extent | undefined;
  /** The control that chooses it. */
  children: ReactNode;
  onClose: () => void;
}

export function ShareDialog({ extent, children, onClose }: ShareDialogProps) {
  const create = useMutation({ mutationFn: createShare });
  const url = useLink(create.data?.id);
  const [label, setLabel] = useState("");
  const [hours, setHours] = useState(USUAL_HOURS);
  const made = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (url) made.current?.querySelector("button")?.focus();
  }, [url]);

  function submit(event: FormEvent) {
    event.preventDefault();
    if (extent && !create.isPending) create.mutate({ ...extent, label, expiresAt: expiryAfter(hours) });
  }

  return (
    <Dialog title={url ? "Your link is ready" : "Share by link"} onClose={onClose}>
      {url ? (
        <div ref={made} className="share-form share-wide">
          <FreshLink url={url} />
          <footer>
            <a className="button button-quiet" href={href("shares")} onClick={onClose}>
              All shares
            </a>
            <a className="button button-outline" href={url} target="_blank" rel="noopener noreferrer">
              Open as a guest
            </a>
          </footer>
        </div>
      ) : (
        <form className="share-form share-wide" onSubmit={submit}>
          {children}
          {extent && <Exposure extent={extent} />}
          <div className="share-terms">
            <Field
              label="For whom (optional)"
              placeholder="Only you see this"
              value={label}
              maxLength={100}
              autoComplete="off"
              onChange={(event) => setLabel(event.target.value)}
            />
            <Lifetime hours={hours} onChange={setHours} />
          </div>
          <p>
            Anyone with the link can read, and sees your edits
            {extent?.kind === "folder" && " and any note that you add to the folder"}. Comments and most
            properties stay hidden.
          </p>
          {create.error && (
            <p className="field-error" role="alert">
              {create.error.message}
            </p>
          )}
          <footer>
            {extent ? (
              <Submit extent={extent} />
            ) : (
              <Button variant="primary" icon={Link} disabled>
                Create link
              </Button>
            )}
          </footer>
        </form>
      )}
    </Dialog>
  );
}

/** A link is made only once its notes have been listed. */
function Submit({ extent }: { extent: Extent }) {
  return (
    <Button type="submit" variant="primary" icon={Link} disabled={!useExposure(extent).data?.notes.length}>
      Create link
    </Button>
  );
}
