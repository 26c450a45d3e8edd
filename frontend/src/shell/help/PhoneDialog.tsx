import { useMutation } from "@tanstack/react-query";
import { Download, QrCode, RotateCw, TriangleAlert } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { api, body } from "../../api/client";
import { Button } from "../../components/Button";
import { Command } from "../../components/Command";
import { count } from "../../components/count";
import { Dialog } from "../../components/Dialog";
import { useStore } from "../../store";
import { onTick, serverNow } from "../../time/clock";
import { installOffer, isInstalled } from "../installing";

export function PhoneDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Use on a phone" onClose={onClose}>
      <SignInCode />
      {!isInstalled() && <Installing />}
    </Dialog>
  );
}

function minutesUntil(at: number): number {
  const left = at - serverNow();
  return left > 0 ? Math.max(1, Math.round(left / 60_000)) : 0;
}

/** The code is the owner's key, so it is made only when asked for: this screen may be shared. */
function SignInCode() {
  const asking = useMutation({ mutationFn: () => body(api.POST("/api/sign-in-links")), gcTime: 0 });
  const link = asking.data;
  const minutes = useSyncExternalStore(onTick, () => (link ? minutesUntil(link.expiresAt) : 0));
  return (
    <section className="phone-part">
      <h3 className="eyebrow">Sign in</h3>
      {link && minutes > 0 ? (
        <>
          {link.loopback && (
            <Caution>
              A phone cannot reach {new URL(link.url).host}, which means “this device”. Set{" "}
              <code>ARMILLARY_PUBLIC_URL</code> to an address that it can reach.
            </Caution>
          )}
          <img src={link.qr} alt="QR code of the sign-in link" />
          <p role="status">
            Scan it, or paste the link into the installed app. It works once, for{" "}
            {count(minutes, "more minute")}.
          </p>
          <Command label="Copy link">{link.url}</Command>
        </>
      ) : (
        <p role="status">
          {link
            ? "That code has expired."
            : "Whoever scans the code is signed in as you, so keep it to yourself."}
        </p>
      )}
      {asking.error && (
        <p className="field-error" role="alert">
          {asking.error.message}
        </p>
      )}
      <Button
        variant={link ? "outline" : "primary"}
        icon={link ? RotateCw : QrCode}
        onClick={() => asking.isPending || asking.mutate()}
      >
        {link ? "New code" : "Show a QR code"}
      </Button>
    </section>
  );
}

function Installing() {
  const offer = useStore(installOffer);
  function install(): void {
    void offer?.prompt();
    installOffer.set(null);
  }
  return (
    <section className="phone-part">
      <h3 className="eyebrow">Install</h3>
      {!isSecureContext && (
        <Caution>
          This address is plain HTTP. Installing the app, its offline page and notifications need HTTPS, which{" "}
          <code>tailscale serve</code> or another proxy adds. Everything else works.
        </Caution>
      )}
      <p>
        On an iPhone, choose Share, then Add to Home Screen. If the app asks you to sign in, paste a new link
        from here. On Android, choose Install app in the browser’s menu.
      </p>
      {offer && (
        <Button icon={Download} onClick={install}>
          Install on this device
        </Button>
      )}
    </section>
  );
}

function Caution({ children }: { children: ReactNode }) {
  return (
    <p className="phone-caution" role="note">
      <TriangleAlert />
      <span>{children}</span>
    </p>
  );
}
