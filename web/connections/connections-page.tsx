import { Link, useSearch } from "@tanstack/react-router";
import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { matches } from "../lib/matches.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { displayName } from "../servers/labels.ts";
import { type Server, useServers } from "../servers/queries.ts";
import { buttonClass } from "../ui/button.tsx";
import { EmptyState, NoMatch } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Rows } from "../ui/rows.tsx";
import { LoginRow, withLogins } from "./login-row.tsx";
import { UnsharedLogins } from "./unshared-logins.tsx";

const from = "/o/$organizationId/connections";
const FILTER_FROM = 8;

const refusals = new Map([
  ["stale_login", "That login was begun in another browser, is too old, or is already complete. Log in again below."],
  ["other_member", "That link was made for another member. Your own logins are below."],
  ["not_shared", "That server is not shared with you."],
  ["no_logins", "That server takes no logins."],
]);

function Logins({ servers }: { servers: Server[] }): ReactNode {
  const [{ login, q }, go] = useSearchState(from);
  const filter = (q?: string): void => go({ q, login: undefined, refused: undefined });
  const asked = servers.find(({ name }) => name === login);
  const shown = servers
    .filter((server) => matches(q, server.name, server.title, server.url))
    .toSorted((a, b) => Number(b === asked) - Number(a === asked));
  return (
    <>
      {asked?.login?.state === "signed_in" && !asked.login.problem && (
        <Notice tone="good" title={`You are logged in to ${displayName(asked)}`}>
          If a client sent you here, go back to it and try again.
        </Notice>
      )}
      {servers.length > FILTER_FROM && <FilterInput label="Filter servers" value={q} onChange={filter} />}
      {shown.length > 0 ? (
        <Rows label="Connections" items={shown}>
          {(server) => (
            <LoginRow
              key={server.id}
              server={server}
              returnTo="connections"
              isNext={server === asked}
              isAskedFor={server === asked}
            />
          )}
        </Rows>
      ) : (
        <NoMatch noun="servers" filter={q} onClear={() => filter()} />
      )}
    </>
  );
}

export function ConnectionsPage(): ReactNode {
  const { refused } = useSearch({ from });
  const toServers = (
    <Link to="/o/$organizationId/settings/servers" params={useOrganizationParams()} className={buttonClass()}>
      View servers
    </Link>
  );
  return (
    <Page
      title="Connections"
      description="Your own logins to servers. Log in once, and every client of yours runs as you."
    >
      {refused && (
        <Notice tone="warn">{refusals.get(refused) ?? "That server is gone, or is not shared with you."}</Notice>
      )}
      <QueryView query={useServers()}>
        {(all) =>
          withLogins(all).length > 0 ? (
            <Logins servers={withLogins(all)} />
          ) : (
            <EmptyState icon={Link2} title="Nothing to log in to" action={toServers}>
              A server appears here when it takes an OAuth login or a personal API key from each member.
            </EmptyState>
          )
        }
      </QueryView>
      <UnsharedLogins />
    </Page>
  );
}
