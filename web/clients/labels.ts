/** What the path of an MCP endpoint opens. */
export function reachOf(endpoint: string): string {
  const [, , kind, name] = endpoint.split("/");
  if (name === undefined) return "All your servers";
  return kind === "agents" ? `Only those of the agent ${name}` : `Only ${name}`;
}
