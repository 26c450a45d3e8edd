import { QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import { createStore } from "../store";
import type { paths } from "./schema";

/** A failed request. `status` is 0 when no answer came. */
export class ApiError extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

/** False from the first 401 until the next sign-in. */
export const signedIn = createStore(true);

let reads: Promise<unknown> = Promise.resolve();

/** Delays every GET until `ready` settles. */
export function holdReadsUntil(ready: Promise<unknown>): void {
  reads = ready;
}

export const api = createClient<paths>();

api.use({
  async onRequest({ request }) {
    if (request.method === "GET") await reads;
  },
  onResponse({ response, schemaPath }) {
    if (response.status === 401 && schemaPath !== "/api/sign-in") signedIn.set(false);
  },
});

/** The body of a call made with `api`. Throws an ApiError that is fit to show. */
export async function body<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call.catch((cause: unknown) => {
    if (cause instanceof DOMException && cause.name === "AbortError") throw cause;
    throw new ApiError("The server did not answer. Check that Armillary is running and in reach.", 0);
  });
  if (response.ok) return data as T;
  const stated = typeof error === "object" && error !== null && "error" in error ? error.error : null;
  throw new ApiError(
    typeof stated === "string" ? stated : `The server answered with status ${response.status}.`,
    response.status,
  );
}

const isRefusal = (error: Error) => error instanceof ApiError && error.status >= 400 && error.status < 500;

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The live stream says when data is out of date.
      staleTime: Number.POSITIVE_INFINITY,
      // A browser that believes it is offline can still reach a server on this machine.
      networkMode: "always",
      retry: (failures, error) => failures < 1 && !isRefusal(error),
    },
    mutations: { networkMode: "always" },
  },
});
