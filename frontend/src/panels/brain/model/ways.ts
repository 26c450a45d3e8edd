import type { How } from "../../../api/use";
import { href } from "../../../routing";

/** What happened to a note, in the order of how much it says. */
export const WAYS: Record<How, string> = {
  changed: "Changed",
  read: "Read",
  whispered: "Whispered",
  briefed: "In a briefing",
  recalled: "Found by search",
  worked: "Worked in its project",
};

/** The parameters of the Brain that leave only the notes that no session has used. */
export const NEVER_USED = { colour: "use", hide: "use:20,use:5,use:2,use:1,use:none" };
export const NEVER_USED_HREF = href("brain", null, NEVER_USED);
