import { LockKeyhole, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { matches } from "../lib/matches.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { useIsAdmin } from "../organization/roles.tsx";
import { GoTo } from "../shell/go-to.tsx";
import { Button } from "../ui/button.tsx";
import { EmptyState, NoMatch } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { useSecrets } from "./queries.ts";
import { SecretDialog } from "./secret-dialog.tsx";
import { SecretList } from "./secret-list.tsx";

const from = "/o/$organizationId/settings/secrets";
const FILTER_FROM = 8;
const heading = {
  title: "Secrets",
  description: "Values that several servers can share. A server gets one only if an admin points its credential at it.",
};

function Secrets(): ReactNode {
  const [{ q, dialog, key }, go] = useSearchState(from);
  const query = useSecrets();
  const show: typeof go = (search) => go({ dialog: undefined, key: undefined, ...search });

  const addButton = (
    <Button variant="primary" icon={Plus} onClick={() => show({ dialog: "set" })}>
      Add secret
    </Button>
  );
  const chosen = query.data?.find((secret) => secret.key === key);
  const dialogProps = { secrets: query.data ?? [], onClose: () => show({}) };
  return (
    <Page {...heading} actions={!query.isPending && query.data?.length !== 0 && addButton}>
      <QueryView query={query}>
        {(all) => {
          if (all.length === 0) {
            return (
              <EmptyState icon={LockKeyhole} title="No secrets yet" action={addButton}>
                Enter a token once, use it for several servers, and replace it in one place. Nobody can read it back.
              </EmptyState>
            );
          }
          const shown = all.filter(({ name, usedBy }) => matches(q, name, ...usedBy.map((server) => server.name)));
          return (
            <>
              {all.length > FILTER_FROM && (
                <FilterInput label="Filter secrets" value={q} onChange={(q) => show({ q })} />
              )}
              {shown.length > 0 ? (
                <SecretList secrets={shown} onSet={(key) => show({ dialog: "set", key })} />
              ) : (
                <NoMatch noun="secrets" filter={q} onClear={() => show({ q: undefined })} />
              )}
            </>
          );
        }}
      </QueryView>
      <SecretDialog {...dialogProps} open={dialog === "set" && key === undefined} />
      {chosen && <SecretDialog {...dialogProps} open={dialog === "set"} chosen={chosen} />}
    </Page>
  );
}

export function SecretsPage(): ReactNode {
  if (useIsAdmin()) return <Secrets />;
  return (
    <Page {...heading}>
      <EmptyState icon={LockKeyhole} title="For admins only" action={<GoTo to="/o/$organizationId/settings/servers" />}>
        A server of your own takes its credentials in its settings.
      </EmptyState>
    </Page>
  );
}
