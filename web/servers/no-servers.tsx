import { useNavigate } from "@tanstack/react-router";
import { Plus, Server } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { GoTo } from "../shell/go-to.tsx";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { useServerPolicy } from "./policy.ts";

export function AddServerButton(): ReactNode {
  const navigate = useNavigate();
  const params = useOrganizationParams();
  return (
    <Button
      variant="primary"
      icon={Plus}
      onClick={() => navigate({ to: "/o/$organizationId/settings/servers", params, search: { dialog: "add" } })}
    >
      Add server
    </Button>
  );
}

export function NoServers(): ReactNode {
  const { mayAdd } = useServerPolicy();
  return (
    <EmptyState
      icon={Server}
      title="No servers yet"
      action={mayAdd ? <AddServerButton /> : <GoTo to="/o/$organizationId/settings/members">Find an admin to ask</GoTo>}
    >
      {mayAdd
        ? "Choose a preset, paste a URL or import a client's config. Patchbay tests the server, lists its tools and keeps its keys out of your clients."
        : "Here only admins add servers, and none is shared with you so far."}
    </EmptyState>
  );
}
