import { expect, test } from "vitest";
import { readCredential } from "./credential";

test.each(["http://host:4321/#/sign-in/a-B_9", "gateway-1  | Sign in: https://host/#/sign-in/a-B_9 (once)"])(
  "the code is found in %s",
  (pasted) => expect(readCredential(pasted)).toEqual({ code: "a-B_9" }),
);

test("anything else is a token", () => {
  expect(readCredential(" secret \n")).toEqual({ token: "secret" });
});
