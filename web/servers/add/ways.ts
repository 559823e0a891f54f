/** The ways to add a server, for the dialog's tabs and the command palette. */
export const WAYS = [
  { id: "preset", label: "Preset", action: "Add server from a preset" },
  { id: "url", label: "Remote URL", short: "URL", action: "Add server by its URL" },
  { id: "repository", label: "Repository", action: "Add server from a repository" },
  { id: "command", label: "Command", action: "Add server by its command" },
  { id: "import", label: "Import", action: "Import a client's config" },
  { id: "bundle", label: "Bundle", action: "Add server from a zip bundle" },
] as const;
