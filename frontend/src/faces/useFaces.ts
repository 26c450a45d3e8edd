import { useCallback } from "react";
import { useIcons } from "../api/icons";
import { assignedFace, defaultFace, type Face } from "./faces";

/** The face for an agent's key. The function changes only when an assignment does. */
export function useFaces(): (key: string) => Face {
  const assignments = useIcons().data?.assignments;
  return useCallback((key) => assignedFace(assignments ?? {}, key) ?? defaultFace(key), [assignments]);
}
