import { FileText, MessageSquareText } from "lucide-react";
import type { ReactNode } from "react";
import { HealthTab } from "../health/health-tab.tsx";
import { pretty } from "../lib/json.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { ProcessTab } from "../runner/process-tab.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ChangesTab } from "./changes/changes-tab.tsx";
import { EntryList } from "./entry-list.tsx";
import { ServerNextStep } from "./next-step.tsx";
import { type Catalog, type Server, useCatalog } from "./queries.ts";
import { ReviewTab } from "./review/review-tab.tsx";
import { ServerSettings } from "./settings/server-settings.tsx";
import { ToolList } from "./tool-list.tsx";

const from = "/o/$organizationId/settings/servers/$serverId";

type CatalogProps = { server: Server; catalog: Catalog };

function Prompts({ server, catalog }: CatalogProps): ReactNode {
  if (catalog.prompts.length > 0) return <EntryList title="Prompts" entries={catalog.prompts} />;
  return (
    <EmptyState icon={MessageSquareText} title="No prompts" action={<ServerNextStep server={server} />}>
      Patchbay has found no prompts on this server.
    </EmptyState>
  );
}

function Resources({ server, catalog: { resources, resourceTemplates } }: CatalogProps): ReactNode {
  if (resources.length + resourceTemplates.length === 0) {
    return (
      <EmptyState icon={FileText} title="No resources" action={<ServerNextStep server={server} />}>
        Patchbay has found no resources or resource templates on this server.
      </EmptyState>
    );
  }
  return (
    <>
      <EntryList title="Resources" entries={resources} />
      <EntryList title="Resource templates" entries={resourceTemplates} />
    </>
  );
}

function About({ server, catalog }: CatalogProps): ReactNode {
  return (
    <>
      <p className="text-muted">
        What the server says of itself.{" "}
        {catalog.instructions ? "Its instructions reach clients, and their models." : "It gave no instructions."}
      </p>
      {catalog.instructions && <CodeBlock title="Instructions" text={catalog.instructions} />}
      {server.serverInfo && <CodeBlock json title="Server info" text={pretty(server.serverInfo)} />}
    </>
  );
}

export function ServerTabs({ server }: { server: Server }): ReactNode {
  const [search, go] = useSearchState(from);
  const query = useCatalog(server);
  const { data } = query;
  const show: typeof go = (place) => go({ tab: undefined, q: undefined, view: undefined, ...place });

  const tabs = [
    { id: "tools", label: "Tools", count: data?.tools.length },
    { id: "prompts", label: "Prompts", count: data?.prompts.length },
    { id: "resources", label: "Resources", count: data && data.resources.length + data.resourceTemplates.length },
    { id: "health", label: "Health" },
    ...(server.canManage ? [{ id: "changes", label: "Changes", count: server.heldToolCount || undefined }] : []),
    ...(server.type === "stdio" ? [{ id: "process", label: "Process" }] : []),
    { id: "review", label: "Review" },
    { id: "about", label: "About" },
    ...(server.canManage ? [{ id: "settings", label: "Settings" }] : []),
  ];
  const tab = tabs.find(({ id }) => id === search.tab)?.id ?? "tools";
  const views = { view: search.view, onView: (view: string): void => show({ tab, view }) };

  return (
    <Tabs label="Server" tabs={tabs} value={tab} onChange={(tab) => show({ tab })}>
      {tab === "settings" && <ServerSettings server={server} />}
      {tab === "process" && <ProcessTab server={server} />}
      {tab === "review" && <ReviewTab server={server} />}
      {tab === "health" && <HealthTab server={server} {...views} />}
      {tab === "changes" && <ChangesTab server={server} {...views} />}
      {["tools", "prompts", "resources", "about"].includes(tab) && (
        <QueryView query={query}>
          {(catalog) => (
            <>
              {tab === "tools" && (
                <ToolList server={server} tools={catalog.tools} filter={search.q} onFilter={(q) => show({ q })} />
              )}
              {tab === "prompts" && <Prompts server={server} catalog={catalog} />}
              {tab === "resources" && <Resources server={server} catalog={catalog} />}
              {tab === "about" && <About server={server} catalog={catalog} />}
            </>
          )}
        </QueryView>
      )}
    </Tabs>
  );
}
