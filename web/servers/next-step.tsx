import type { ReactNode } from "react";
import { GoTo } from "../shell/go-to.tsx";
import { Button } from "../ui/button.tsx";
import { useToggleServer } from "./mutations.ts";
import { lacksLogin, type Server } from "./queries.ts";
import { TestServerButton } from "./test-button.tsx";

/** From an empty tab of a server: the first thing that this member can do to fill it, or else `forManager`. */
export function ServerNextStep({ server, forManager }: { server: Server; forManager?: ReactNode }): ReactNode {
  const toggle = useToggleServer(server.id);
  if (lacksLogin(server)) return <GoTo to="/o/$organizationId/connections" />;
  if (!server.canManage) return <GoTo to="/o/$organizationId/settings/servers">See other servers</GoTo>;
  if (!server.enabled) {
    return (
      <Button pending={toggle.isPending} onClick={() => toggle.mutate(true)}>
        Switch it on
      </Button>
    );
  }
  return forManager || <TestServerButton server={server}>Ask the server now</TestServerButton>;
}
