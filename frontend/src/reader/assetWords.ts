const TOOLS = new Map([
  ["claude", "Claude Code"],
  ["codex", "Codex"],
  ["gemini", "Gemini CLI"],
  ["shared", "Codex and Gemini CLI"],
]);

export const toolName = (tool: string): string => TOOLS.get(tool) ?? tool;

/** Letters, since a number would suggest that one is newer. */
export function versionName(version: number): string {
  return `Version ${version <= 26 ? String.fromCharCode(64 + version) : version}`;
}
