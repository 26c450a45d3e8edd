import { createStore, useStore } from "../store";

const narrow = matchMedia("(max-width: 720px)");
const phone = createStore(narrow.matches);
narrow.addEventListener("change", () => phone.set(narrow.matches));

export function usePhone(): boolean {
  return useStore(phone);
}
