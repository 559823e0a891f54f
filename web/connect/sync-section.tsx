import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { SyncChange, SyncedClient, SyncResult } from "../../workers/connect/sync/schemas.ts";
import { api, unwrap } from "../api/client.ts";
import { queryClient } from "../api/query-client.ts";
import { Status } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { Notice } from "../ui/notice.tsx";
import { Section } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Switch } from "../ui/switch.tsx";

const queryKey = ["synchronized clients"];
const POLL_MS = 2000;

const isOffered = ({ found, enabled }: SyncedClient): boolean => found || enabled;

/** Only the operator sees it, and only where a client is installed beside Patchbay. */
export function SyncSection(): ReactNode {
  const clients = useQuery({
    queryKey,
    queryFn: () => unwrap(api.sync.$get()),
    refetchInterval: ({ state }) => Boolean(state.data?.some(({ enabled }) => enabled)) && POLL_MS,
  });
  if (!clients.error && !clients.data?.some(isOffered)) return null;
  return (
    <Section
      title="Keep clients current"
      description="These are installed where Patchbay runs. It can give each an entry for every enabled stdio server of yours, and follow your changes."
    >
      <QueryView query={clients}>
        {(all) => (
          <ul aria-label="Installed clients" className="panel divide-y">
            {all.filter(isOffered).map((client) => (
              <ClientRow key={client.id} client={client} />
            ))}
          </ul>
        )}
      </QueryView>
    </Section>
  );
}

function ClientRow({ client }: { client: SyncedClient }): ReactNode {
  const { id, label, file, lastResult } = client;
  const change = useMutation({
    mutationFn: (json: SyncChange) => unwrap(api.sync[":client"].$put({ param: { client: id }, json })),
    onSettled: () => queryClient.invalidateQueries({ queryKey }),
  });
  const { enabled, all } = { ...client, ...(change.isPending && change.variables) };
  const again = enabled && (
    <Button pending={change.isPending} onClick={() => change.mutate({ enabled })}>
      Synchronize again
    </Button>
  );
  return (
    <li className="flex flex-col gap-3 px-4 py-3">
      <div className="flex items-center justify-between gap-6">
        <div className="min-w-0">
          <p className="font-medium">{label}</p>
          <p className="break-all font-mono text-muted text-xs/4.5">{file}</p>
        </div>
        <Switch label={`Keep ${label} current`} checked={enabled} onChange={(enabled) => change.mutate({ enabled })} />
      </div>
      {enabled && (
        <label htmlFor={`all-of-${id}`} className="flex items-center gap-2 self-start max-sm:min-h-11">
          <Checkbox id={`all-of-${id}`} checked={all} onChecked={(all) => change.mutate({ enabled, all })} />
          Remote servers too
        </label>
      )}
      {change.error && <Notice tone="bad">{change.error.message}</Notice>}
      {lastResult && <LastResult result={lastResult} enabled={client.enabled} again={again} />}
    </li>
  );
}

type ResultProps = { result: SyncResult; enabled: boolean; again: ReactNode };

function LastResult({ result: { at, status, reason, entries }, enabled, again }: ResultProps): ReactNode {
  if (entries === undefined) {
    const failed = status === "failed";
    return (
      <Notice tone={failed ? "bad" : "neutral"} title={failed ? "Failed" : "Skipped"} action={failed && again}>
        <p className="wrap-anywhere">{reason}</p>
      </Notice>
    );
  }
  const { added, updated, removed, unchanged, clashes } = entries;
  const count = added.length + updated.length + unchanged.length;
  const changes = Object.entries({ Added: added, Updated: updated, Removed: removed })
    .filter(([, keys]) => keys.length > 0)
    .map(([verb, keys]) => ` ${verb} ${keys.length > 3 ? keys.length : keys.join(", ")}.`);
  return (
    <>
      <p role="status" className="flex flex-wrap items-center gap-x-3">
        <Status tone={enabled ? "good" : "neutral"}>
          {enabled ? `${count} ${count === 1 ? "entry" : "entries"}` : "Off"}
        </Status>
        <span className="text-muted">
          Synchronized <RelativeTime value={at} />.{changes}
        </span>
      </p>
      {clashes.length > 0 && (
        <Notice tone="warn" title={`Left alone: ${clashes.join(", ")}`}>
          The file has an entry of that name which is your own, or another Patchbay's. Rename it to make room.
        </Notice>
      )}
    </>
  );
}
