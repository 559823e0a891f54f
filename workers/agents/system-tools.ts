// Plain data, which the dashboard imports too.

type Facts = {
  /** What an execution must have been started with. */
  needs: "nothing" | "repository" | "workspace";
  effect: "reads" | "changes" | "publishes";
  summary: string;
};

export const SYSTEM_TOOLS = {
  read_file: { needs: "repository", effect: "reads", summary: "Reads a file or a folder" },
  list_files: { needs: "repository", effect: "reads", summary: "Finds files by name" },
  search_files: { needs: "repository", effect: "reads", summary: "Searches in files" },
  write_file: { needs: "workspace", effect: "changes", summary: "Creates or replaces a file" },
  edit_file: { needs: "workspace", effect: "changes", summary: "Replaces text in a file" },
  run_command: { needs: "workspace", effect: "changes", summary: "Runs any command, online" },
  git_status: { needs: "workspace", effect: "reads", summary: "Lists what has changed" },
  git_diff: { needs: "repository", effect: "reads", summary: "Reads changes" },
  git_log: { needs: "repository", effect: "reads", summary: "Lists commits" },
  git_commit: { needs: "workspace", effect: "publishes", summary: "Commits, once confirmed" },
  git_push: { needs: "workspace", effect: "publishes", summary: "Pushes, once confirmed" },
  fetch_page: { needs: "nothing", effect: "reads", summary: "Fetches a web page" },
} as const satisfies Record<string, Facts>;

export type SystemTool = keyof typeof SYSTEM_TOOLS;

export const SYSTEM_TOOL_NAMES = Object.keys(SYSTEM_TOOLS) as SystemTool[];

/** Other names that agents store, in lower case: Allen's groups, and Claude's tools. */
const MEANINGS: [names: string[], tools: SystemTool[]][] = [
  [
    ["filesystem", "fs"],
    ["read_file", "list_files", "search_files", "write_file", "edit_file"],
  ],
  [["terminal", "shell", "bash"], ["run_command"]],
  [["git"], ["git_status", "git_diff", "git_log", "git_commit", "git_push"]],
  [["web", "web-fetch", "webfetch"], ["fetch_page"]],
  [["read"], ["read_file"]],
  [["glob", "ls"], ["list_files"]],
  [["grep"], ["search_files"]],
  [["write"], ["write_file"]],
  [["edit", "multiedit"], ["edit_file"]],
  // These two must name what git_status reports.
  [["git_commit", "git_push"], ["git_status"]],
];

/** `Bash(*)` is all of Bash. Any narrower pattern gives nothing, since a shell cannot be held to one. */
export function toolsMeantBy(stored: string): SystemTool[] {
  const name = stored.toLowerCase().replace(/\(\*?\)$/, "");
  const meant = MEANINGS.find(([names]) => names.includes(name))?.[1] ?? [];
  return SYSTEM_TOOL_NAMES.filter((tool) => tool === name || meant.includes(tool));
}

export function systemToolsOf(stored: string[]): SystemTool[] {
  const meant = new Set(stored.flatMap(toolsMeantBy));
  return SYSTEM_TOOL_NAMES.filter((tool) => meant.has(tool));
}

export function unsupportedAmong(stored: string[]): string[] {
  return stored.filter((name) => toolsMeantBy(name).length === 0);
}

/** The list with one tool switched off. A name that gave it makes way for the others that it gave. */
export function withoutTool(stored: string[], tool: SystemTool): string[] {
  const gives = (name: string): boolean => toolsMeantBy(name).includes(tool);
  return [
    ...new Set(stored.flatMap((name) => (gives(name) ? toolsMeantBy(name).filter((each) => !gives(each)) : name))),
  ];
}
