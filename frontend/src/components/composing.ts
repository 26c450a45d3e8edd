import type { KeyboardEvent } from "react";

/** The key belongs to an input method. Safari ends the composition before it sends the Enter that did so. */
export function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || nativeEvent.keyCode === 229;
}
