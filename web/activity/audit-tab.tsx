import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { History, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { AuditEvent, AuditQuery } from "../../workers/activity/schemas.ts";
import { api } from "../api/client.ts";
import { readPage } from "../api/paging.ts";
import { useIsAdmin } from "../organization/roles.tsx";
import { GoTo } from "../shell/go-to.tsx";
import { buttonClass } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { AuditList } from "./audit-list.tsx";
import { ExportButtons } from "./export-buttons.tsx";
import { Filter, MemberFilter, TimeFilter } from "./filters.tsx";
import { PageLinks } from "./page-links.tsx";
import { periodOf } from "./queries.ts";
import { type ActivitySearch, from, useFilters } from "./search.ts";

/** Changes are written with the records that they are about, and announced by no live topic. */
const POLL_MS = 5000;

const kinds: Record<AuditEvent["targetKind"], string> = {
  approval: "Approvals",
  server: "Servers",
  agent: "Agents",
  team: "Teams",
  workflow: "Workflows",
  login: "Logins",
  secret: "Secrets",
  repository: "Repositories",
  workspace: "Workspaces",
  bundle: "Bundles",
  key: "API keys",
  client: "Clients",
  provider: "Model providers",
  price: "Model prices",
  webhook: "Webhooks",
  member: "Members",
  invitation: "Invitations",
  sso: "Single sign-on",
  organization: "Organization",
};

function filtersOf({ member, kind, target, ...search }: ActivitySearch): Omit<AuditQuery, "limit"> {
  return { actor: member, kind: kind as AuditQuery["kind"], target, ...periodOf(search) };
}

function NoChanges(): ReactNode {
  const [search] = useFilters();
  if (!search.cursor && !Object.values(filtersOf(search)).some(Boolean)) {
    return (
      <EmptyState icon={History} title="No recent changes" action={<GoTo to="/o/$organizationId/settings/servers" />}>
        A change to a server, key, member, login or secret appears here, for as long as the organization keeps it.
      </EmptyState>
    );
  }
  const clear = (
    <Link from={from} search={{ tab: search.tab }} className={buttonClass()}>
      Clear filters
    </Link>
  );
  return (
    <EmptyState icon={SearchX} title="No changes match" action={clear}>
      None of the changes that are kept fits these filters.
    </EmptyState>
  );
}

export function AuditTab(): ReactNode {
  const [search, filter] = useFilters();
  const changes = useQuery({
    queryKey: ["audit", search],
    queryFn: () => readPage(api.audit.$get({ query: { ...filtersOf(search), cursor: search.cursor } })),
    refetchInterval: search.cursor === undefined && POLL_MS,
    gcTime: 0,
  });
  // A login's events are filed under its server, and named differently.
  const targetName = changes.data?.items.find(({ targetKind }) => targetKind !== "login")?.targetName;

  return (
    <>
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div className="grid grow grid-cols-2 gap-2 lg:grid-cols-4">
          <Filter
            label="Kind"
            all="All kinds"
            options={Object.entries(kinds).map(([id, label]) => ({ id, label }))}
            value={search.kind}
            onChange={(kind) => filter({ kind })}
          />
          {search.target && (
            <Filter
              label="Record"
              all="All records"
              options={[{ id: search.target, label: targetName ?? "One record" }]}
              value={search.target}
              onChange={(target) => filter({ target })}
            />
          )}
          {useIsAdmin() && <MemberFilter others={[{ id: "patchbay", label: "Patchbay itself" }]} />}
          <TimeFilter />
        </div>
        <ExportButtons request={(format) => api.audit.export.$get({ query: { ...filtersOf(search), format } })} />
      </div>
      <QueryView query={changes}>
        {({ items, cursor }) => (
          <>
            {items.length > 0 ? <AuditList events={items} /> : <NoChanges />}
            <PageLinks noun="changes" next={cursor} />
          </>
        )}
      </QueryView>
    </>
  );
}
