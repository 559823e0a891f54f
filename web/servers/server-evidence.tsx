import type { ReactNode } from "react";
import { RelativeTime } from "../ui/relative-time.tsx";
import { approvalLabels, authLabel, identity, protectionLabels, sharingLabel, transportLabels } from "./labels.ts";
import type { Server } from "./queries.ts";
import { ServerStatus } from "./server-status.tsx";

function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0 bg-page px-4 py-3">
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="mt-1">{children || <span className="text-muted">Unknown</span>}</dd>
    </div>
  );
}

/** What the last test or check found, and how the server is set up. */
export function ServerEvidence({ server }: { server: Server }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line lg:grid-cols-4">
      <Fact label="Status">
        <ServerStatus server={server} />
      </Fact>
      <Fact label="Last checked">{server.lastTestedAt ? <RelativeTime value={server.lastTestedAt} /> : "Never"}</Fact>
      <Fact label="Identifies as">{identity(server)}</Fact>
      <Fact label="Protocol">{[server.protocolVersion, transportLabels[server.type]].filter(Boolean).join(" · ")}</Fact>
      <Fact label="Name">
        <code className="text-xs">{server.name}</code>
      </Fact>
      <Fact label="Access">
        {authLabel(server)}
        <span className="block text-muted text-xs">{sharingLabel(server)}</span>
      </Fact>
      <Fact label="Protection">
        {protectionLabels[server.protection]}
        <span className="block text-muted text-xs">
          Approval: {approvalLabels[server.effectiveApproval].toLowerCase()}
        </span>
      </Fact>
      <Fact label="Owner">
        {server.ownerName}
        <span className="block text-muted text-xs">{server.ownerEmail}</span>
      </Fact>
    </dl>
  );
}
