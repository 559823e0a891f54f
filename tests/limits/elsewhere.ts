import type { LimitName } from "./trial.ts";

/** The file and the title of a test that reaches the limit and passes it. Most of these cut, and refuse nothing. */
export const TESTED_ELSEWHERE: Partial<Record<LimitName, [file: string, title: string]>> = {
  candidatesPerScan: ["tests/repositories.test.ts", "a scan lists at most 200 entries"],
  agentFiles: ["tests/agent-files.test.ts", "a scan stops at its limit"],
  agentFileBytes: ["tests/agent-files.test.ts", "files are read up to their limits"],
  agentFilesBytes: ["tests/agent-files.test.ts", "files are read up to their limits"],
  agentFrontMatter: ["workers/agents/portable/agent-file.test.ts", "front matter is read up to its limit"],
  subscriptionsPerClient: [
    "tests/conformance/subscriptions.test.ts",
    "what cannot be subscribed to is refused with its cause",
  ],
  subscriptionsPerSession: ["workers/upstream/legacy-subscriptions.test.ts", "a session at its limit"],
  pendingApprovalsPerMember: ["tests/approvals.test.ts", "a member has at most 100 waiting"],
  undeferredTools: ["tests/tool-search.test.ts", "gets a deferred list above 40 tools"],
  searchResults: ["tests/tool-search.test.ts", "or as many as asked within the limits"],
  workflowNodeRuns: ["tests/workflow-runs.test.ts", "a loop that only a condition bounds ends at the limit"],
  inlineResultLength: ["tests/executions.test.ts", "a long result becomes an artifact"],
  undeferredExecutionTools: ["tests/executions.test.ts", "of eleven the model sees the names"],
  liveSocketsPerMember: ["workers/platform/live-updates.test.ts", "a socket that was closed makes room for another"],
  liveSocketsPerOrganization: ["workers/platform/live-updates.test.ts", "an organization's sockets are limited"],
  webhooksPerOrganization: ["tests/webhooks.test.ts", "an organization's webhooks are limited"],
  loggedPayloadBytes: ["tests/call-log.test.ts", "are cut at the limit"],
  clientNameLength: ["workers/clients/descriptions.test.ts", "a client's name is cut at the limit"],
  clientConfigBytes: ["cli/sync/synchronize.test.ts", "a file is edited up to the limit"],
};

/** Defaults, retries, and how much is kept or shown. So is every duration, unless it has a trial. */
export const NOT_OF_INPUT: LimitName[] = [
  "historyCommits",
  "timeoutCeilingFactor",
  "defaultSearchResults",
  "listedOwners",
  "listedWaitsBytes",
  "modelAttempts",
  "loadedTools",
  "toolChangesPerServer",
  "activityLogBytes",
  "resealedPerStep",
  "diffBytes",
  "unapprovedClients",
];
