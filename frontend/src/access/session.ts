import { api, body, queryClient, signedIn } from "../api/client";
import type { Credential } from "./credential";

export async function signIn(credential: Credential): Promise<void> {
  await body(api.POST("/api/sign-in", { body: credential }));
  signedIn.set(true);
}

export async function signOut(): Promise<void> {
  await body(api.POST("/api/sign-out"));
  signedIn.set(false);
}

// Nothing that was read outlives the right to read it.
signedIn.subscribe(() => queryClient.clear());
