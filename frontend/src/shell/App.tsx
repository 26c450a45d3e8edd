import { useEffect } from "react";
import { SIGN_IN } from "../access/credential";
import { redeemLink } from "../access/link";
import { SignedOut } from "../access/SignedOut";
import { signedIn } from "../api/client";
import { Loading } from "../components/States";
import { useRoute } from "../routing";
import { useStore } from "../store";
import { prepareInstalling } from "./installing";
import { Shell } from "./Shell";

prepareInstalling();

export function App() {
  const { panel, target } = useRoute();
  const welcome = useStore(signedIn);
  if (panel === SIGN_IN) return <SigningIn code={target ?? ""} />;
  return welcome ? <Shell /> : <SignedOut />;
}

function SigningIn({ code }: { code: string }) {
  useEffect(() => void redeemLink(code), [code]);
  return (
    <main className="gate">
      <Loading label="Signing in…" />
    </main>
  );
}
