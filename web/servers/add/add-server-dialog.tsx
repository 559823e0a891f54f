import { useSearch } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useSearchState } from "../../lib/use-search-state.ts";
import { ProcessGate } from "../../runner/runner-notices.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Tabs } from "../../ui/tabs.tsx";
import type { Server } from "../queries.ts";
import { AddServerResult } from "./add-server-result.tsx";
import { BundleWay } from "./bundle-way.tsx";
import { CommandForm } from "./command-form.tsx";
import { ImportWay } from "./import/import-way.tsx";
import { PresetWay } from "./preset-way.tsx";
import { RemoteForm } from "./remote-form.tsx";
import { RepositoryWay } from "./repository-way.tsx";
import { WAYS } from "./ways.ts";

const from = "/o/$organizationId/settings/servers";

/** `choice` is the preset's name, or the repository's id. */
type Place = { dialog?: string; way?: string; choice?: string };

function Steps({ onClose, go }: { onClose(): void; go(place: Place): void }): ReactNode {
  const search = useSearch({ from });
  // Closing clears the address at once, and the dialog must not change while it fades.
  const [{ way: wanted, choice }, setShown] = useState(search);
  if (search.dialog === "add" && (search.way !== wanted || search.choice !== choice)) setShown(search);
  const [created, onCreated] = useState<Server>();
  if (created) return <AddServerResult created={created} onClose={onClose} />;

  const way = WAYS.find(({ id }) => id === wanted)?.id ?? "preset";
  // Bundles are reached from the Repository tab, which is the better way for the same code.
  const tabs = WAYS.filter(({ id }) => id !== "bundle" || way === "bundle");
  const choosing = { choice, onChoice: (choice?: string) => go({ choice }), onCreated };
  return (
    <Tabs label="Way to add" tabs={tabs} value={way} onChange={(way) => go({ way, choice: undefined })}>
      {way === "preset" && <PresetWay {...choosing} />}
      {way === "url" && <RemoteForm onCreated={onCreated} />}
      {way === "import" && <ImportWay />}
      {(way === "repository" || way === "command" || way === "bundle") && (
        <ProcessGate>
          {way === "repository" && (
            <RepositoryWay {...choosing} onBundle={() => go({ way: "bundle", choice: undefined })} />
          )}
          {way === "command" && <CommandForm onCreated={onCreated} />}
          {way === "bundle" && <BundleWay onCreated={onCreated} />}
        </ProcessGate>
      )}
    </Tabs>
  );
}

export function AddServerDialog(): ReactNode {
  const [{ dialog }, go] = useSearchState(from);
  const close = (): void => go({ dialog: undefined, way: undefined, choice: undefined });
  return (
    <Dialog
      wide
      open={dialog === "add"}
      onClose={close}
      title="Add an MCP server"
      description="Patchbay connects to it right away and lists what it offers."
    >
      <Steps onClose={close} go={go} />
    </Dialog>
  );
}
