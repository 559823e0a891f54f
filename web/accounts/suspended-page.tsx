import type { ReactNode } from "react";
import { openOrganization } from "../lib/open-organization.ts";
import { Button, buttonClass } from "../ui/button.tsx";
import { AuthLayout } from "./auth-layout.tsx";
import { signOut, useSession } from "./queries.ts";

/** Stands in for every page of a suspended organization, and leads to the user's other ones. */
export function SuspendedPage({ explanation }: { explanation: string }): ReactNode {
  const organizations = useSession().data?.organizations ?? [];
  const name = organizations.find(({ id }) => id === openOrganization())?.name ?? "This organization";
  const others = organizations.filter(({ id, isSuspended }) => id !== openOrganization() && !isSuspended);
  return (
    <div className="wrap-anywhere">
      <AuthLayout title={`${name} is suspended`} description={explanation}>
        {others.map((other) => (
          // A plain link: the new document starts with an empty cache.
          <a key={other.id} href={`/o/${other.id}`} className={buttonClass()}>
            <span className="truncate">Go to {other.name}</span>
          </a>
        ))}
        <div className="grid grid-cols-2 gap-2">
          <Button onClick={() => location.reload()}>Check again</Button>
          <Button onClick={signOut}>Sign out</Button>
        </div>
      </AuthLayout>
    </div>
  );
}
