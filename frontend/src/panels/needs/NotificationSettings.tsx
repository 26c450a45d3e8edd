import { Bell, BellOff } from "lucide-react";
import { Button } from "../../components/Button";
import { Command } from "../../components/Command";
import { type Standing, standing, switchNotifications } from "../../needs/notifications";
import { useStore } from "../../store";

const SAYS: Record<Standing, string> = {
  on: "On. Each need is announced once, while a tab is open and you are looking elsewhere.",
  off: "Off. Switch them on to be told of each need while a tab is open and you are looking elsewhere.",
  blocked: "This browser blocks notifications from this address. Allow them in its site settings.",
  insecure:
    "A browser shows notifications only for HTTPS or localhost, and this page came over plain HTTP. Put “tailscale serve” in front, or have the server send them.",
  unsupported: "This browser cannot show a page's notifications. Have the server send them.",
};

export function NotificationSettings() {
  const now = useStore(standing);
  return (
    <>
      <section className="card notifying">
        <h2>In this browser</h2>
        <p role="status">{SAYS[now]}</p>
        {(now === "on" || now === "off") && (
          <Button
            variant={now === "on" ? "outline" : "primary"}
            icon={now === "on" ? BellOff : Bell}
            onClick={() => switchNotifications(now === "off")}
          >
            {now === "on" ? "Switch off" : "Switch on"}
          </Button>
        )}
      </section>
      <section className="card notifying">
        <h2>From the server</h2>
        <p>
          These reach a phone with no tab open, through ntfy, Telegram, mail or any other service of Apprise.
          Give the server its address, and restart it. A message holds names and a link, and no prompt or
          command.
        </p>
        <Command>ARMILLARY_NOTIFY_URLS=ntfys://ntfy.example.com/my-topic</Command>
      </section>
    </>
  );
}
