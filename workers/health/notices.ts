import type { Notice } from "../notifications/index.ts";
import type { ServerRow } from "../servers/tables.ts";
import { FLAPPING_OUTAGES, flappingWindowMs } from "./announcement.ts";
import type { IncidentRow } from "./tables.ts";

/** Says what `incident.told` stands for. Its id makes a second telling of the same thing come to nothing. */
export function noticeOf(server: ServerRow, incident: IncidentRow, intervalMs: number): Notice {
  const { id, name, organizationId, ownerId } = server;
  const { told, cause, code, startedAt, endedAt } = incident;
  const common = {
    id: `incident/${incident.id}/${told}`,
    organizationId,
    path: `settings/servers/${id}?tab=health`,
    audience: { ownerId },
    server: { id, name },
  };
  const details = { incidentId: incident.id, startedAt: startedAt.toISOString(), code };
  if (told === "failed") {
    return { ...common, details, kind: "server.failed", message: `The server "${name}" has failed. ${cause}` };
  }
  if (told === "flapping") {
    const windowSeconds = flappingWindowMs(intervalMs) / 1000;
    const message =
      `The server "${name}" keeps failing: ${FLAPPING_OUTAGES} times within ${inWords(windowSeconds)}. ${cause} ` +
      `You will hear of it again once it has stayed up, or down, for ${inWords(windowSeconds / 2)}.`;
    return { ...common, details, kind: "server.flapping", message };
  }
  const outageSeconds = Math.max(1, Math.round(((endedAt ?? startedAt).getTime() - startedAt.getTime()) / 1000));
  const message = `The server "${name}" is working again, after an outage of ${inWords(outageSeconds)}.`;
  return { ...common, details: { ...details, outageSeconds }, kind: "server.recovered", message };
}

/** In its two largest units, such as "2 hours, 5 minutes". */
function inWords(total: number): string {
  const parts = Object.entries({
    day: Math.floor(total / 86_400),
    hour: Math.floor(total / 3600) % 24,
    minute: Math.floor(total / 60) % 60,
    second: Math.floor(total) % 60,
  });
  const largest = parts.findIndex(([, count]) => count > 0);
  return parts
    .slice(largest, largest + 2)
    .filter(([, count]) => count > 0)
    .map(([unit, count]) => new Intl.NumberFormat("en", { style: "unit", unit, unitDisplay: "long" }).format(count))
    .join(", ");
}
