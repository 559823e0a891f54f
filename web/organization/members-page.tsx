import { UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import { useMe } from "../accounts/queries.ts";
import { matches } from "../lib/matches.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { Button } from "../ui/button.tsx";
import { NoMatch } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { InvitationList } from "./invitation-list.tsx";
import { InviteDialog } from "./invite-dialog.tsx";
import { MemberList } from "./member-list.tsx";
import { useMembers } from "./queries.ts";
import { useIsAdmin } from "./roles.tsx";
import { SecretsToRotate } from "./secrets-to-rotate.tsx";

const from = "/o/$organizationId/settings/members";

export function MembersPage(): ReactNode {
  const [search, show] = useSearchState(from);
  const isAdmin = useIsAdmin();

  return (
    <Page
      title="Members"
      description={`Everyone who belongs to ${useMe().organization.name}.`}
      actions={
        isAdmin && (
          <Button variant="primary" icon={UserPlus} onClick={() => show({ dialog: "invite" })}>
            Invite member
          </Button>
        )
      }
    >
      <QueryView query={useMembers()}>
        {(members) => {
          const shown = members.filter(({ name, email, role }) => matches(search.q, name, email, role));
          return (
            <>
              <FilterInput label="Filter members" value={search.q} onChange={(q) => show({ q })} />
              {shown.length > 0 ? (
                <MemberList members={shown} />
              ) : (
                <NoMatch noun="members" filter={search.q} onClear={() => show({ q: undefined })} />
              )}
            </>
          );
        }}
      </QueryView>
      {isAdmin && (
        <>
          <SecretsToRotate />
          <InvitationList />
          <InviteDialog open={search.dialog === "invite"} onClose={() => show({ dialog: undefined })} />
        </>
      )}
    </Page>
  );
}
