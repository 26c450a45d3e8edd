import { type FormEvent, useEffect, useState } from "react";
import { api, signedIn } from "../api/client";
import { Button } from "../components/Button";
import { Command } from "../components/Command";
import { Field } from "../components/Field";
import { Sphere } from "../design/Sphere";
import { isInstalled } from "../shell/installing";
import { useStore } from "../store";
import { readCredential } from "./credential";
import { linkFailure, rememberView, takeRememberedView } from "./link";
import { signIn } from "./session";

/** Shown in place of any view, whose address stays as it is. */
export function SignedOut() {
  const failedLink = useStore(linkFailure);
  const [pasted, setPasted] = useState("");
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);

  useEffect(() => {
    document.title = "Sign in · Armillary";
    rememberView();
    // The link may have been opened in another tab meanwhile.
    async function check() {
      const status = document.hidden ? null : await api.GET("/api/status").catch(() => null);
      if (status?.response.ok) signedIn.set(true);
    }
    document.addEventListener("visibilitychange", check);
    return () => document.removeEventListener("visibilitychange", check);
  }, []);

  async function submit(event: FormEvent) {
    event.preventDefault();
    linkFailure.set(null);
    setBusy(true);
    try {
      await signIn(readCredential(pasted));
      takeRememberedView();
    } catch (failure) {
      setError((failure as Error).message);
      setBusy(false);
    }
  }

  return (
    <main className="gate">
      <Sphere />
      <div className="gate-text">
        <header>
          <p className="eyebrow">Armillary</p>
          <h1>Sign in</h1>
        </header>
        {failedLink && (
          <p className="gate-failure" role="alert">
            {failedLink}
          </p>
        )}
        {isInstalled() ? (
          // On iOS a link always opens in the browser, whose cookies the app does not share.
          <p>
            This app signs in apart from your browser. Where you are signed in, choose Use on a phone in the
            menu, copy the link and paste it below. Or paste the one that this prints on the server.
          </p>
        ) : (
          <p>Run this on the server, then open the link that it prints.</p>
        )}
        <Command>armillary login</Command>
        <p>Under Docker:</p>
        <Command>docker compose exec gateway armillary login</Command>
        <form onSubmit={submit}>
          <Field
            label="Or paste a link or token"
            type="password"
            autoComplete="current-password"
            required
            value={pasted}
            error={error}
            onChange={(event) => setPasted(event.target.value)}
          />
          <Button type="submit" variant="primary" disabled={busy}>
            Sign in
          </Button>
        </form>
      </div>
    </main>
  );
}
