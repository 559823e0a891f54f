export { reportCall, reportDoubt, reportTest } from "./evidence.ts";
export { tidyIncidents } from "./incidents.ts";
export { HealthMonitor } from "./monitor.ts";
export { wakeDueMonitors } from "./sweep.ts";
export { viewHealth } from "./views.ts";
