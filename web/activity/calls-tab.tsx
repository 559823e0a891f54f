import { Link } from "@tanstack/react-router";
import { Activity, SearchX } from "lucide-react";
import { type ReactNode, useState, useSyncExternalStore } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { api } from "../api/client.ts";
import { buttonClass } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Switch } from "../ui/switch.tsx";
import { CallDialog } from "./call-dialog.tsx";
import { CallFilters } from "./call-filters.tsx";
import { CallList } from "./call-list.tsx";
import { ExportButtons } from "./export-buttons.tsx";
import { PageLinks } from "./page-links.tsx";
import { type CallPage, filtersOf, useCalls } from "./queries.ts";
import { from, useFilters } from "./search.ts";

/** About where the newest row leaves the screen. */
const SCROLLED_PIXELS = 200;

function onScroll(listener: () => void): () => void {
  addEventListener("scroll", listener);
  return () => removeEventListener("scroll", listener);
}

function NoCalls({ hasOlder }: { hasOlder: boolean }): ReactNode {
  const params = useOrganizationParams();
  const [search] = useFilters();
  if (search.cursor || Object.values(filtersOf(search)).some(Boolean)) {
    const clear = (
      <Link from={from} search={{}} className={buttonClass()}>
        Clear filters
      </Link>
    );
    return (
      <EmptyState icon={SearchX} title="No calls match" action={clear}>
        {hasOlder
          ? "None was found so far, but older calls may match."
          : "None of the calls that are kept fits these filters."}
      </EmptyState>
    );
  }
  const connect = (
    <Link to="/o/$organizationId/connect" params={params} className={buttonClass("primary")}>
      Connect a client
    </Link>
  );
  return (
    <EmptyState icon={Activity} title="No calls yet" action={connect}>
      A call appears here a moment after a client or the tool runner has made it.
    </EmptyState>
  );
}

function Calls({ page: { items, cursor } }: { page: CallPage }): ReactNode {
  return (
    <>
      {items.length > 0 ? <CallList calls={items} /> : <NoCalls hasOlder={cursor !== undefined} />}
      <PageLinks noun="calls" next={cursor} />
    </>
  );
}

export function CallsTab(): ReactNode {
  const [search, filter] = useFilters();
  const [isLive, setIsLive] = useState(true);
  const isScrolled = useSyncExternalStore(onScroll, () => scrollY > SCROLLED_PIXELS);
  const isReading = isScrolled || search.cursor !== undefined || search.call !== undefined;
  const calls = useCalls(search, isLive && !isReading);

  return (
    <>
      <CallFilters />
      <div className="flex flex-wrap items-center justify-between gap-3">
        <FilterInput label="Request id" value={search.requestId} onChange={(requestId) => filter({ requestId })} />
        <div className="mr-auto flex items-center gap-2">
          <Switch label="Live" checked={isLive} onChange={setIsLive} />
          <span aria-hidden>Live</span>
          {isLive && search.cursor && <span className="text-muted">on the newest page</span>}
        </div>
        <ExportButtons request={(format) => api.activity.export.$get({ query: { ...filtersOf(search), format } })} />
      </div>
      <QueryView query={calls}>{(page) => <Calls page={page} />}</QueryView>
      <CallDialog />
    </>
  );
}
