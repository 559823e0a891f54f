export { readWithCredentials, type ServerWithCredentials } from "./credentials.ts";
export { connectHooks } from "./hooks.ts";
export { recordListing } from "./record-listing.ts";
export { listServers, readServer } from "./records/views.ts";
export { tidyOperatorsRunner, tidyRunnerOf } from "./runner/tidy.ts";
export { listSecrets } from "./secrets/secrets.ts";
export { ServerStartup } from "./startup-object.ts";
export { testAndWait, wakeDueStartups } from "./startups.ts";
export { blameLogin, concernsOneMember, markFailed } from "./test-server.ts";
