import type { Server } from "./queries.ts";

type Failure = {
  title: string;
  /** Whose problem it most likely is. */
  fault: string;
  /** What to offer beside testing again. */
  repair?: "url" | "key" | "oauth" | "sse" | "http" | "settings";
};

const ours = "The problem is in how the server is set up here.";
const theirs = "The problem is on the server's side.";
const either = "Either the URL is wrong, or the server is down.";

const failures: Record<string, Failure> = {
  no_such_host: { title: "No such host", fault: ours, repair: "url" },
  private_address: {
    title: "Private address",
    fault: "This Patchbay only connects to public addresses.",
    repair: "url",
  },
  refused: { title: "Connection refused", fault: either, repair: "url" },
  unreachable: { title: "Unreachable", fault: either, repair: "url" },
  tls: { title: "TLS failed", fault: "Either the URL is wrong, or the server's certificate is.", repair: "url" },
  not_mcp: { title: "Not an MCP endpoint", fault: ours, repair: "url" },
  redirected: { title: "The server has moved", fault: ours, repair: "url" },
  key_refused: { title: "API key refused", fault: ours, repair: "key" },
  needs_key: { title: "Needs an API key", fault: ours, repair: "key" },
  needs_oauth: { title: "Needs OAuth", fault: "Some OAuth servers take an API key too.", repair: "oauth" },
  unreadable_secret: { title: "Secret cannot be opened", fault: ours, repair: "key" },
  speaks_sse: { title: "The server speaks SSE", fault: ours, repair: "sse" },
  speaks_http: { title: "The server speaks Streamable HTTP", fault: ours, repair: "http" },
  timed_out: { title: "Timed out", fault: theirs },
  too_large: { title: "Answer too large", fault: theirs },
  server_error: { title: "Server error", fault: theirs },
  connection_lost: { title: "Connection lost", fault: theirs },
  missing_credential: { title: "Credential missing", fault: "If it has been set since, test again." },
  runner_unavailable: {
    title: "Runner unavailable",
    fault: "The problem is not in this server. Whoever operates Patchbay has to start the runner, or set RUNNER_URL.",
  },
  starting: { title: "Still starting", fault: "A first start installs the server, which can take minutes." },
  outdated: { title: "Changed during the test", fault: "The settings were saved while it ran. Test again." },
  git_failed: {
    title: "Repository not fetched",
    fault: "Check its URL, branch and token under Repositories.",
  },
  install_failed: {
    title: "Install failed",
    fault: "Check the names and versions of its packages, and that the runner can reach their registry.",
    repair: "settings",
  },
  cannot_start: {
    title: "Cannot be started",
    fault: "Its command, its working directory and its granted folders must all exist on the runner.",
    repair: "settings",
  },
  exited: {
    title: "Process exited",
    fault:
      "Its log usually says why. Often an argument or a credential is wrong, or a file is outside its granted folders.",
    repair: "settings",
  },
};

/** Where the advice for a remote server would mislead. */
const ofPrograms: Record<string, Failure> = {
  not_mcp: {
    title: "Not an MCP server",
    fault: "It has to speak MCP over stdio. Some need an argument for that.",
    repair: "settings",
  },
  timed_out: {
    title: "Timed out",
    fault: "It may be waiting for input, or listening on a port instead of stdio.",
    repair: "settings",
  },
  unreadable_secret: { title: "Secret cannot be opened", fault: "Enter its credentials again.", repair: "settings" },
};

/** A failure is old news during a new test, and a missing credential has a notice of its own. */
export function showsFailure({ status, starting, missing }: Server): boolean {
  return status === "failed" && !starting && missing.length === 0;
}

export function failureOf(server: Server): Failure {
  const code = server.lastErrorCode ?? "";
  const title = "Could not connect";
  if (server.type === "stdio") {
    return ofPrograms[code] ?? failures[code] ?? { title, fault: "Its log may say why.", repair: "settings" };
  }
  const failure = failures[code] ?? { title, fault: either, repair: "url" };
  // A preset's URL and its way to sign in are fixed, and declared keys are changed in the settings.
  if (server.source === null && (failure.repair !== "key" || server.envKeys.length === 0)) return failure;
  if (failure.repair === "key") return { ...failure, repair: "settings" };
  return {
    title: failure.title,
    fault: failure.repair
      ? "The preset sets its URL. The vendor's server may be down, or out of reach."
      : failure.fault,
  };
}
