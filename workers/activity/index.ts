export { ActivityLog } from "./log-object.ts";
