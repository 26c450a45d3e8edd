import { parseRoute } from "../routing/route";

export const SIGN_IN = "sign-in";

export type Credential = { code: string } | { token: string };

/** What was pasted: a sign-in link, even within a line of a log, or else a token. */
export function readCredential(pasted: string): Credential {
  const link = new RegExp(`#/${SIGN_IN}/[\\w%.~-]+`).exec(pasted);
  const code = link && parseRoute(link[0]).target;
  return code ? { code } : { token: pasted.trim() };
}
