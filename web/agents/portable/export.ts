import { useMutation } from "@tanstack/react-query";
import { api, unwrap } from "../../api/client.ts";
import { saveJson } from "../../api/download.ts";
import { count } from "../../lib/format.ts";
import { toast, toastError } from "../../ui/toast.tsx";

async function saveBundle(agentNames: string[]): Promise<void> {
  const request = api.agents.export.$post({ json: { agentNames } });
  const bundle = await unwrap(request);
  saveJson(await request, bundle);
  toast(`Exported ${count(bundle.agents.length, "agent")}. Check the instructions before you share the file.`);
}

/** Saves the agents as a bundle. No names means all agents. */
export function useExport(): { save(agentNames: string[]): void; isPending: boolean } {
  const { mutate, isPending } = useMutation({ mutationFn: saveBundle, onError: toastError });
  return { save: mutate, isPending };
}
