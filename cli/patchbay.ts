import { type CommandEntry, runProgram } from "./client/program.ts";

/** Only the module of the command that runs is loaded, so that none pays for another's imports. */
const commands: CommandEntry[] = [
  ["serve", "Run Patchbay on this machine", () => import("./commands/serve.ts")],
  ["login", "Log in to a Patchbay", () => import("./commands/login.ts")],
  ["logout", "Forget a login, and revoke its key", () => import("./commands/logout.ts")],
  ["servers", "List, add, test and switch MCP servers", () => import("./commands/servers/index.ts")],
  ["import", "Add the servers of an MCP client's config", () => import("./commands/import/index.ts")],
  ["tools", "List, search and call tools", () => import("./commands/tools/index.ts")],
  ["agents", "List, export, import and run agents", () => import("./commands/agents/index.ts")],
  ["approvals", "Decide the calls that wait for approval", () => import("./commands/approvals.ts")],
  ["doctor", "Check the login, the service and its servers", () => import("./commands/doctor.ts")],
  ["backup", "Write this machine's installation to an archive", () => import("./commands/backup.ts")],
  ["restore", "Make an installation from such an archive", () => import("./commands/restore.ts")],
  ["rotate-key", "Replace the key that seals stored secrets", () => import("./commands/rotate-key.ts")],
  ["recover", "Make a link that sets an account's password", () => import("./commands/recover.ts")],
  ["connect", "Bridge a client that only starts commands to Patchbay", () => import("./commands/connect.ts")],
  ["sync", "Put your servers into a client's configuration", () => import("./commands/sync.ts")],
];

await runProgram(commands, process.argv.slice(2));
