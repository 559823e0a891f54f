// What the Worker and the runner say to each other. The two are deployed apart, so change it only by adding.

export const API_ROOT = "/v1";
export const TOKEN_AUDIENCE = "patchbay-runner";
export const TOKEN_SECONDS = 120;
/** Marks a request that neither wakes a container nor keeps one awake. */
export const NO_WAKE_HEADER = "x-patchbay-no-wake";

/** The process of those without credentials of their own. A member's own is named by their login. */
export const SHARED_INSTANCE = "shared";
/** The process that tries a reinstall before the server is switched to it. */
export const TRIAL_INSTANCE = "trial";

/** The body of every answer that is not a 2xx, and of a stream's `failure` event. */
export type Refusal = { code: RefusalCode; message: string; mayHaveRun?: boolean };

export type RefusalCode =
  | "bad_input"
  | "runner_unavailable"
  | "runner_asleep"
  | "runner_full"
  | "starting"
  | "outdated"
  | "session_lost"
  | "git_failed"
  | "install_failed"
  | "cannot_start"
  | "exited"
  | "timed_out"
  | "not_mcp"
  | "not_restored"
  | "not_confined"
  | "too_large";

export type RunnerStatus = {
  /** Why processes are not confined, or null if they are. */
  confinementProblem: string | null;
  keepsFiles: boolean;
  readsLocalFolders: boolean;
  /** Whether an agent may run a command: confined, or by the operator's leave. */
  runsCommands?: boolean;
};

export type RepositoryAccess = {
  id: string;
  url: string;
  branch: string | null;
  token: string | null;
  allowPrivate: boolean;
};

export type ScanRequest = { repository: RepositoryAccess; entryPath?: string };

export type Candidate = {
  repoRelative: string;
  detectedLanguage: "node" | "python";
  command: string;
  installPath: string;
  manifestPath: string | null;
  envKeys: string[];
  optionalEnvKeys: string[];
};

export type Scan = { commit: string; candidates: Candidate[]; isComplete: boolean };

/** With `path`, that one file, if it is there. */
export type AgentFilesRequest = { repository: RepositoryAccess; path?: string };

/** `sha` is the SHA-256 of the file's bytes. */
export type AgentFile = { path: string } & ({ sha: string; text: string } | { problem: "too_large" | "not_utf8" });

export type AgentFiles = { commit: string; files: AgentFile[]; isComplete: boolean };

export type Code = { entryPath: string } & (
  | { kind: "repo"; repositoryId: string; commit: string; installId: string; installPath: string | null }
  | { kind: "bundle"; bundleId: string }
);

/** All that decides what a process is. One that differs in anything is another process. */
export type Launch = {
  /** The record's connection version. The runner never goes back to an older one. */
  version: number;
  instance: string;
  /** Whether it has one member's own credentials. */
  isPersonal: boolean;
  code: Code | null;
  command: string | null;
  args: string[];
  /** `argKeys` with their values. They go into `args` last of all, so that none is ever read as part of a command. */
  argValues: [key: string, value: string][];
  cwd: string | null;
  mounts: { path: string; readOnly?: boolean }[];
  network: boolean;
  python: { interpreter?: string | null; requirementsPath?: string | null } | null;
  files: Record<string, string>;
  env: Record<string, string>;
  /** To be masked in its log. */
  secrets: string[];
};

/** What an install needs from the Worker, which sends it only when the runner asks. */
export type Materials = { lock: string | null; repository?: RepositoryAccess };

export type Greeting = {
  /** The parameters of each era's first request. */
  discover: object;
  initialize: object;
  /** The era that the server spoke before, which saves probing. */
  era?: "modern" | "legacy";
};

export type StartRequest = {
  launch: Launch;
  greeting: Greeting;
  waitSeconds: number;
  /** Names a test. A new one overrules the back-off, and its release stops a process that nobody else has used. */
  hold?: string;
  /** A health check keeps no process from being idle, and takes no other's room. */
  isCheck?: boolean;
  installOnly?: boolean;
  materials?: Materials;
};

export type Started = {
  /** Both null after `installOnly`. */
  processId: string | null;
  handshake: { era: "modern" | "legacy"; result: Record<string, unknown> } | null;
  install: { key: string; hasLock: boolean } | null;
};

/** A start answers with a stream of these, which ends at the first that is not `progress`. */
export type StartEvent =
  | { event: "progress"; step: string }
  | { event: "waiting"; step: string }
  | { event: "needs"; installKey: string }
  | ({ event: "started" } & Started)
  | ({ event: "failure" } & Refusal);

export type LogLine = { at: string; source: "install" | "stderr" | "stdout" | "runner"; text: string };

export type InstallSummary = { tool: string; packages: string[]; installedAt: string; durationMs: number };

export type ProcessReport = {
  state: "stopped" | "installing" | "starting" | "running" | "backing_off";
  step: string | null;
  since: string | null;
  openCalls: number;
  /** Of all members. */
  processCount: number;
  install: InstallSummary | null;
  log: LogLine[];
};

/** What the runner has on its disk or running. */
export type Holdings = {
  servers: { id: string; instances: string[]; runningVersion: number | null }[];
  repositories: string[];
  workspaces?: string[];
};

/** The part of that which has lost its record. */
export type Leftovers = {
  servers: string[];
  instances: { serverId: string; instance: string }[];
  /** Processes of a lower version are outdated. None may run of a server that is off, unless it is being tested. */
  processes: { serverId: string; currentVersion: number; mayRun: boolean }[];
  repositories: string[];
  workspaces: string[];
};
