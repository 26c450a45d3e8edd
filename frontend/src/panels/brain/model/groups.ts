const NAMES = new Map([
  ["project", "Projects"],
  ["lesson", "Lessons"],
  ["machine", "Machines"],
  ["idea", "Ideas"],
  ["routine", "Routines"],
  ["application", "Applications"],
  ["template", "Templates"],
  ["agent", "Agents"],
  ["command", "Commands"],
  ["repo", "Repos"],
  ["@memory", "Memory"],
  ["root", "Top level"],
  ["unresolved", "Unwritten"],
]);

/** What the legend and the dial call a group.  */
export function groupName(group: string): string {
  return NAMES.get(group) ?? group.replace(/^\p{Ll}(?!\p{Lu})/u, (letter) => letter.toUpperCase());
}
