import { type ReactNode, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { FormError } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useUpdateServer } from "../mutations.ts";
import { useServerPolicy } from "../policy.ts";
import { type Server, useCatalog } from "../queries.ts";
import { approvalTally } from "./approval-summary.tsx";
import { ReadOnlyPicker } from "./read-only-picker.tsx";

/** For a server that was just added: when its calls ask, and the offer to ask only for writes. */
export function WritesOffer({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const { mayMarkSecure } = useServerPolicy();
  const tools = useCatalog(server).data?.tools ?? [];
  const [chosen, setChosen] = useState<string[]>();
  if (tools.length === 0) return null;

  if (chosen === undefined) {
    const isSet = server.effectiveApproval === "writes" && server.readOnlyTools.length > 0;
    const suggested = tools.filter(({ readOnly }) => readOnly).map(({ name }) => name);
    const open = (): void => setChosen(isSet ? server.readOnlyTools : [...new Set(suggested)]);
    const offer = <Button onClick={open}>{isSet ? "Change read-only tools" : "Ask only for writes"}</Button>;
    return <Notice action={mayMarkSecure && offer}>{approvalTally(server, tools)}</Notice>;
  }

  const confirm = (): void =>
    update.mutate({ approval: "writes", readOnlyTools: chosen }, { onSuccess: () => setChosen(undefined) });
  return (
    <section aria-label="Ask only for writes" className="flex flex-col gap-3 rounded-lg border bg-sunken p-3">
      <ReadOnlyPicker server={server} value={chosen} onValue={setChosen} />
      <FormError error={update.error} />
      <div className="flex flex-wrap gap-2">
        <Button autoFocus variant="primary" pending={update.isPending} onClick={confirm}>
          Confirm as read-only
        </Button>
        <Button variant="ghost" onClick={() => setChosen(undefined)}>
          Cancel
        </Button>
      </div>
    </section>
  );
}
