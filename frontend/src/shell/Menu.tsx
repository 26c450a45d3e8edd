import { useMutation } from "@tanstack/react-query";
import { LogOut, Monitor, Moon, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { signOut } from "../access/session";
import { useStatus } from "../api/status";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Segmented } from "../components/Segmented";
import { useTheme } from "../design/theme";
import { HELP } from "./help/state";

const THEMES = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
] as const;

/** This browser's settings, below `children`: links to the panels that the navigation had no room for. */
export function Menu({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ReactNode;
}) {
  const { choice, choose } = useTheme();
  const version = useStatus().data?.version;
  const leave = useMutation({ mutationFn: signOut });
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="menu-panels">{children}</div>
      <div className="field">
        <span className="eyebrow">Theme</span>
        <Segmented label="Theme" value={choice} options={THEMES} onChange={choose} />
      </div>
      <div className="menu-help">
        {HELP.map(({ label, icon, open }) => (
          <Button
            key={label}
            variant="quiet"
            icon={icon}
            onClick={(event) => {
              // The focus goes back to the navigation first, and what opens next returns it there.
              event.currentTarget.closest("dialog")?.close();
              open();
            }}
          >
            {label}
          </Button>
        ))}
      </div>
      <div className="menu-foot">
        <span>Armillary {version}</span>
        <Button icon={LogOut} disabled={leave.isPending} onClick={() => leave.mutate()}>
          Sign out
        </Button>
      </div>
      {leave.error && (
        <p className="field-error" role="alert">
          You are still signed in. {leave.error.message}
        </p>
      )}
    </Dialog>
  );
}
