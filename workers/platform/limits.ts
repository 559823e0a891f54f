export const MEBIBYTE = 1024 * 1024;
const DAY_SECONDS = 24 * 60 * 60;

/** Every stated limit. docs/settings.md lists the main ones for users. */
export const limits = {
  requestBytes: 8 * MEBIBYTE,
  /** In a request's JSON. Once parsed, a small value takes many times the bytes that it was written in. */
  requestValues: 500_000,
  /** The same for the HTTP API, whose validator also keeps a complaint about each. */
  apiRequestValues: 100_000,
  /** One message from a server. Several copies exist while it is rewritten, within an isolate's 128 MB. */
  resultBytes: 16 * MEBIBYTE,
  /** In as much of such a message as is parsed, which the bulk of a streamed result is not. */
  resultValues: 1_000_000,
  nesting: 256,
  batchMessages: 50,
  serversPerOrganization: 2000,
  keysPerMember: 1000,
  /** For a member to answer `patchbay login`. */
  deviceLoginSeconds: 10 * 60,
  /** Of an OAuth client's registration, metadata document or form. */
  oauthBodyBytes: 16 * 1024,
  redirectUris: 20,
  redirectUriLength: 1000,
  /** As it is shown. */
  clientNameLength: 100,
  registrationsPerMinute: 300,
  /** The newest are kept. */
  unapprovedClients: 10_000,
  grantsPerMember: 1000,
  /** For the member to decide, and again for the client to redeem its code. */
  consentSeconds: 10 * 60,
  accessTokenSeconds: 60 * 60,
  refreshTokenSeconds: 90 * DAY_SECONDS,
  /** How long a refresh token goes on working after its first use. */
  refreshGraceSeconds: 60,
  /** How long a client that no member has let in is remembered. */
  unapprovedClientSeconds: 7 * DAY_SECONDS,
  /** Long, because a client keeps its id after its grant has ended, and few register again when it is refused. */
  approvedClientSeconds: 365 * DAY_SECONDS,
  invitationsPerOrganization: 1000,
  invitationSeconds: 7 * DAY_SECONDS,
  /** Since the session was last used. */
  sessionSeconds: 7 * DAY_SECONDS,
  /** Since the provider vouched for it. Use does not extend this, so that whom the provider drops is soon out. */
  ssoSessionSeconds: 7 * DAY_SECONDS,
  importCharacters: MEBIBYTE / 2,
  /** In characters. Parsing these can take several hundred times their size in memory. */
  importYamlOrToml: MEBIBYTE / 16,
  /** In one text. With the next, this keeps an import within the 1,000 D1 queries of one request. */
  importEntries: 200,
  serversPerImport: 50,
  headersPerServer: 50,
  /** Counted apart for `envKeys`, `argKeys` and `env`. */
  keysPerServer: 100,
  credentialLength: 16_384,
  secretsPerOrganization: 500,
  repositoriesPerOrganization: 200,
  candidatesPerScan: 200,
  /** Of one repository, and all of them together. */
  agentFiles: 200,
  agentFilesBytes: 8 * MEBIBYTE,
  agentFileBytes: 128 * 1024,
  /** In characters. */
  agentFrontMatter: 16_384,
  /** How long a preview binds an import that brings no token. */
  importPreviewSeconds: DAY_SECONDS,
  /** An upload is held in memory, several times over while its form is parsed. */
  bundleBytes: 10 * MEBIBYTE,
  bundleUnpackedBytes: 200 * MEBIBYTE,
  bundleFiles: 10_000,
  workspacesPerMember: 50,
  /** Of a branch, that agents can see. */
  historyCommits: 50,
  /** Those commits, packed. */
  workspaceBaseBytes: 256 * MEBIBYTE,
  /** Counted apart for the files that differ from the last commit, and for all changes once packed. */
  workspaceChangesBytes: 50 * MEBIBYTE,
  /** With folders, and without what is in ignored ones. */
  workspaceFiles: 100_000,
  workspaceDepth: 64,
  readFileBytes: 8 * MEBIBYTE,
  writeFileBytes: MEBIBYTE,
  fileSearchSeconds: 20,
  commandLength: 30_000,
  defaultCommandSeconds: 120,
  maxCommandSeconds: 600,
  /** Of one diff that a person reviews. */
  diffBytes: 2 * MEBIBYTE,
  pageBytes: 2 * MEBIBYTE,
  pageSeconds: 30,
  pageRedirects: 5,
  installSeconds: 900,
  /** From the start of a process to the end of its handshake. */
  startSeconds: 300,
  /** How long a call waits for a start. Clients give up at 60 s. */
  startWaitSeconds: 45,
  /** Counted apart for tools, prompts, resources and templates. */
  entriesPerList: 5000,
  pagesPerList: 1000,
  /** Of a tool or a prompt. */
  nameLength: 256,
  definitionBytes: MEBIBYTE / 2,
  catalogBytes: 12 * MEBIBYTE,
  defaultTimeoutSeconds: 60,
  maxTimeoutSeconds: 3600,
  /** Progress restarts a call's time-out, until the call has taken this many of them. */
  timeoutCeilingFactor: 10,
  /** How long a server's question waits for a person. */
  answerSeconds: 600,
  inputRounds: 10,
  /** Of one legacy session, or in one `subscriptions/listen`. */
  subscriptionsPerClient: 100,
  /** Different URIs, over all who share a legacy server's session or process. */
  subscriptionsPerSession: 1000,
  subscribedUriLength: 2048,
  /** How long a call can be approved, and then how long the approval can be used. */
  approvalSeconds: 60 * 60,
  /** The same for a call that an execution has paused on. */
  pausedApprovalSeconds: 30 * DAY_SECONDS,
  /** Most clients have given up long before. */
  maxApprovalWaitSeconds: 600,
  approvalHistorySeconds: 30 * DAY_SECONDS,
  /** An approver has to be able to read them, and a row of D1 to hold them. */
  approvalArgumentBytes: MEBIBYTE,
  pendingApprovalsPerMember: 100,
  approversPerServer: 20,
  /** For one server or agent, and in one deferred list. */
  pinnedTools: 20,
  /** Built-in ones included, here and for teams. */
  agentsPerOrganization: 500,
  teamsPerOrganization: 100,
  instructionLength: 50_000,
  /** Of an agent or a team. Agent files keep whole examples in their descriptions. */
  agentDescriptionLength: 8000,
  /** This and the next are counted apart for an agent's disabled, allowed and pinned tools. */
  ruledServersPerAgent: 100,
  toolRuleCharacters: 100_000,
  /** A longer list is deferred, unless the client asks for all. */
  undeferredTools: 40,
  searchQueryLength: 2000,
  defaultSearchResults: 5,
  searchResults: 25,
  /** Of the definitions that one search returns. */
  searchResultBytes: 2 * MEBIBYTE,
  providersPerOrganization: 50,
  pricesPerOrganization: 500,
  modelsPerProvider: 2000,
  /** OpenRouter describes each of its hundreds of models. */
  modelListBytes: 8 * MEBIBYTE,
  /** For a test, and for a list of models. */
  providerTestSeconds: 60,
  /** Of a model's turn, as JSON. A row of a journal holds 2 MB. */
  modelReplyBytes: MEBIBYTE,
  /** Of the stream that carries a turn, where each token has an event of its own. */
  modelStreamBytes: 32 * MEBIBYTE,
  /** A model on a small machine may read a long prompt for minutes. */
  modelSilenceSeconds: 5 * 60,
  promptLength: 100_000,
  /** All that an execution starts with. A row of its object holds 2 MB. */
  executionSetupBytes: 1.5 * MEBIBYTE,
  /** What an execution lists of its own and its descendants' questions and plans, which is one row too. */
  listedWaitsBytes: 1.5 * MEBIBYTE,
  unfinishedExecutionsPerMember: 200,
  /** The highest limit that the operator can set. */
  maxExecutionLimit: 100_000,
  suspensionReasonLength: 500,
  /** Of each organization, in the operator's list. */
  listedOwners: 10,
  childrenPerExecution: 100,
  workflowsPerOrganization: 200,
  /** Of its text, and again with its aliases written out. */
  workflowCharacters: MEBIBYTE / 16,
  workflowNodes: 100,
  workflowEdges: 300,
  /** In one execution, which ends a loop that only a condition bounds. */
  workflowNodeRuns: 200,
  expressionLength: 1000,
  /** Of a condition's operators, and of a template's blocks. */
  expressionDepth: 32,
  callsPerTurn: 32,
  /** For one turn, after rate limits, overloads and crashes. */
  modelAttempts: 8,
  /** One request to a model, or one tool call. An alarm is ended after 15 minutes. */
  stepSeconds: 14 * 60,
  /** In characters. A longer result becomes an artifact. */
  inlineResultLength: 24_000,
  artifactsPerExecution: 200,
  /** With more external tools, an execution's model sees their names only. */
  undeferredExecutionTools: 10,
  /** The latest that were searched for. OpenAI takes 128 tools in all. */
  loadedTools: 64,
  /** After its end. Those of a chat stay for as long as the chat. */
  executionHistorySeconds: 90 * DAY_SECONDS,
  chatsPerMember: 1000,
  turnsPerChat: 500,
  /** A turn that has not started by then was cut off, and gives way to the next. */
  turnStartSeconds: 20,
  /** A viewer then reconnects, which checks their access again. */
  eventStreamSeconds: 5 * 60,
  /** Cron ticks no faster. */
  minCheckSeconds: 60,
  maxCheckSeconds: DAY_SECONDS,
  healthHistorySeconds: 30 * DAY_SECONDS,
  /** Besides those that are held. */
  toolChangesPerServer: 1000,
  /** How long the stdio bridge holds a request for a Patchbay that is down. */
  bridgeWaitSeconds: 30,
  /** A client's own file, which synchronization edits. */
  clientConfigBytes: 64 * MEBIBYTE,
  liveSocketsPerOrganization: 1000,
  liveSocketsPerMember: 20,
  liveSocketSeconds: 30 * 60,
  webhooksPerOrganization: 20,
  /** How long a receiver has to answer. */
  webhookSeconds: 15,
  notificationSeconds: 90 * DAY_SECONDS,
  webhookDeliverySeconds: 30 * DAY_SECONDS,
  /** Counted apart for a call's arguments and its result. */
  loggedPayloadBytes: 32 * 1024,
  /** Of one organization's calls. A Durable Object holds 10 GB. */
  activityLogBytes: 8 * 1024 * MEBIBYTE,
  /** Stored values that one request of a key rotation goes through. Each may take a query. */
  resealedPerStep: 200,
  maxActivityDays: 365,
  maxAuditDays: 3650,
  /** What the W3C standards ask a proxy to pass on. */
  tracestateLength: 512,
  baggageLength: 8192,
} as const;
