export { listSecrets } from "./secrets.ts";
export { listServers } from "./server-views.ts";
export { ServerStartup } from "./startup-object.ts";
export { wakeDueStartups } from "./startups.ts";
export { recordListing } from "./test-server.ts";
export { tidyOperatorsRunner, tidyRunnerOf } from "./tidy-runner.ts";
