import type { ReactNode } from "react";
import { ServerLink } from "./server-link.tsx";

const MOST_NAMED = 6;

/** The servers that depend on something, in a row of its list. */
export function UsedBy({ servers }: { servers: { id: string; name: string }[] }): ReactNode {
  return (
    <p className="flex min-w-0 flex-wrap gap-x-2 text-muted max-lg:w-full">
      <span className="lg:sr-only">Used by:</span>
      {servers.length === 0 && "No server"}
      {servers.slice(0, MOST_NAMED).map(({ id, name }) => (
        <ServerLink key={id} id={id}>
          {name}
        </ServerLink>
      ))}
      {servers.length > MOST_NAMED && `and ${servers.length - MOST_NAMED} more`}
    </p>
  );
}
