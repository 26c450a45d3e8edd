import { Bell } from "lucide-react";
import { useState } from "react";
import { useNeeds } from "../api/needs";
import { Dialog } from "../components/Dialog";
import { Loaded } from "../components/Loaded";
import { href } from "../routing";
import { NeedRows } from "./NeedRows";

export const NEEDS = "needs";

/** In the navigation. It opens the list over whichever page is showing. */
export function NeedsButton({ current }: { current: boolean }) {
  const needs = useNeeds();
  const [open, setOpen] = useState(false);
  const total = needs.data?.total ?? 0;
  const close = () => setOpen(false);
  return (
    <>
      <button
        type="button"
        className="nav-item"
        aria-haspopup="dialog"
        aria-current={current || undefined}
        onClick={() => setOpen(true)}
      >
        <Bell />
        Needs me
        {total > 0 && <span className="nav-badge">{total > 99 ? "99+" : total}</span>}
      </button>
      {open && (
        <Dialog title="Needs me" onClose={close}>
          <div className="needs-drawer">
            <Loaded query={needs} what="what needs you">
              {(list) => <NeedRows list={list} onFollow={close} />}
            </Loaded>
            <p className="needs-more">
              <a href={href(NEEDS, null, { view: "decisions" })} onClick={close}>
                Past decisions
              </a>
              <a href={href(NEEDS, null, { view: "notifications" })} onClick={close}>
                Notifications
              </a>
            </p>
          </div>
        </Dialog>
      )}
    </>
  );
}
