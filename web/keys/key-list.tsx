import type { ReactNode } from "react";
import { AgentLink } from "../agents/agent-link.tsx";
import { Badge, Status } from "../ui/badge.tsx";
import { Fact } from "../ui/facts.tsx";
import { RelativeTime, When } from "../ui/relative-time.tsx";
import { RevokeButton } from "../ui/revoke-button.tsx";
import { Rows } from "../ui/rows.tsx";
import { type ApiKey, revokeKey } from "./queries.ts";

const grid = "gap-x-4 lg:grid lg:grid-cols-[minmax(0,1fr)_7rem_6.5rem_6.5rem_6.5rem_4.5rem]";

function KeyRow({ apiKey }: { apiKey: ApiKey }): ReactNode {
  const { id, name, prefix, scopes, agent, createdAt, lastUsedAt, expiresAt } = apiKey;
  const expired = expiresAt !== null && new Date(expiresAt) <= new Date();
  const facts = (
    <>
      <Fact label="Owner">You</Fact>
      <Fact label="Agent">{agent}</Fact>
      <Fact label="Last used">{lastUsedAt ? <RelativeTime value={lastUsedAt} /> : "Never"}</Fact>
    </>
  );

  return (
    <li className={`${grid} relative flex min-h-15 flex-wrap items-center gap-y-1.5 px-4 py-2.5`}>
      <div className="min-w-0 max-lg:w-full max-lg:pr-20">
        <p className="truncate font-medium text-md">{name}</p>
        <p className="text-muted text-xs/4.5">
          <span className="font-mono">{prefix}…</span>
          {agent && (
            <>
              {" "}
              · bound to the agent <AgentLink name={agent}>{agent}</AgentLink>
            </>
          )}
        </p>
      </div>
      <p className="flex gap-1 max-lg:w-full">
        {scopes.map((scope) => (
          <Badge key={scope}>{scope}</Badge>
        ))}
      </p>
      <When label="Created" value={createdAt} />
      <When label="Last used" value={lastUsedAt} />
      {expired ? <Status tone="warn">Expired</Status> : <When label="Expires" value={expiresAt} />}
      <RevokeButton name={name} action="Revoke key" facts={facts} onRevoke={() => revokeKey(id)}>
        Whatever uses the key <code className="text-ink">{prefix}…</code> loses access. It cannot be undone.
      </RevokeButton>
    </li>
  );
}

export function KeyList({ keys }: { keys: ApiKey[] }): ReactNode {
  return (
    <Rows
      label="API keys"
      items={keys}
      columns={{ grid, titles: ["Key", "Scopes", "Created", "Last used", "Expires"] }}
    >
      {(apiKey) => <KeyRow key={apiKey.id} apiKey={apiKey} />}
    </Rows>
  );
}
