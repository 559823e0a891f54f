export { describeClient } from "./descriptions.ts";
export { challenge, endpointOfAgent, endpointOfPath } from "./endpoints.ts";
export { auditEndedGrants, endGrants, endGrantsOfAgents, recordGrantUse } from "./grants.ts";
export { pruneClients } from "./prune.ts";
export { findAccessToken, isAccessToken } from "./tokens.ts";
