import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { api, unwrap } from "../../api/client.ts";
import { saveJson } from "../../api/download.ts";
import { count } from "../../lib/format.ts";
import { Button } from "../../ui/button.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import type { Agent } from "../queries.ts";

async function saveBundle(agents: Agent[]): Promise<void> {
  const request = api.agents.export.$post({ json: { agentNames: agents.map(({ name }) => name) } });
  const bundle = await unwrap(request);
  saveJson(await request, bundle);
  toast(`Exported ${count(bundle.agents.length, "agent")}. Check the instructions before you share the file.`);
}

/** Saves these agents as a bundle, or else all. */
export function ExportButton({ agents = [] }: { agents?: Agent[] }): ReactNode {
  const { mutate, isPending } = useMutation({ mutationFn: saveBundle, onError: toastError });
  return (
    <Button icon={Download} pending={isPending} onClick={() => mutate(agents)}>
      {agents.length > 0 ? "Export" : "Export all"}
    </Button>
  );
}
