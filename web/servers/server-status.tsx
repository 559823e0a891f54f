import type { ReactNode } from "react";
import { Status, type Tone } from "../ui/badge.tsx";
import { Switch } from "../ui/switch.tsx";
import { displayName } from "./labels.ts";
import { useToggleServer } from "./mutations.ts";
import { lacksLogin, type Server } from "./queries.ts";

const statuses: Record<Server["status"], { tone: Tone; label: string }> = {
  connected: { tone: "good", label: "Connected" },
  failed: { tone: "bad", label: "Failed" },
  untested: { tone: "neutral", label: "Untested" },
  disabled: { tone: "neutral", label: "Disabled" },
};

export function ServerStatus({ server }: { server: Server }): ReactNode {
  if (server.enabled && server.missing.length > 0) return <Status tone="warn">Needs a credential</Status>;
  if (server.starting) return <Status tone="neutral">Starting</Status>;
  if (lacksLogin(server) && server.status !== "failed") return <Status tone="warn">Needs your login</Status>;
  const { tone, label } = statuses[server.status];
  return <Status tone={tone}>{label}</Status>;
}

export function ServerToggle({ server }: { server: Server }): ReactNode {
  const toggle = useToggleServer(server.id);
  return (
    <Switch
      label={`Enable ${displayName(server)}`}
      checked={toggle.isPending ? toggle.variables : server.enabled}
      disabled={!server.canManage}
      onChange={(enabled) => toggle.mutate(enabled)}
    />
  );
}
