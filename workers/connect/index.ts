export { readWithCredentials, type ServerWithCredentials } from "./credentials.ts";
export { connectHooks } from "./hooks.ts";
export { recordListing } from "./record-listing.ts";
export { listSecrets } from "./secrets.ts";
export { listServers, readServer } from "./server-views.ts";
export { ServerStartup } from "./startup-object.ts";
export { testAndWait, wakeDueStartups } from "./startups.ts";
export { blameLogin, concernsOneMember, markFailed } from "./test-server.ts";
export { tidyOperatorsRunner, tidyRunnerOf } from "./tidy-runner.ts";
