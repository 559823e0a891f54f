import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { unwrap } from "../api/client.ts";
import { asObject, asText, type JsonObject } from "../lib/json.ts";
import { matches } from "../lib/matches.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { buttonClass } from "../ui/button.tsx";
import { NoMatch } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { Logo } from "../ui/logo.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { operationsOf } from "./openapi.ts";
import { OperationRow } from "./operation-row.tsx";
import { Prose } from "./prose.tsx";

const documentUrl = "/api/openapi.json";

function Operations({ root }: { root: JsonObject }): ReactNode {
  const [{ q }, go] = useSearchState("/reference");
  const filter = (q?: string): void => go({ q });
  const shown = operationsOf(root).filter(({ method, path, summary, tag }) => matches(q, method, path, summary, tag));

  return (
    <>
      <Prose text={asText(asObject(root.info).description)} className="max-w-3xl" />
      <FilterInput label="Filter routes" value={q} onChange={filter} />
      {shown.length === 0 && <NoMatch noun="routes" filter={q} onClear={() => filter()} />}
      {[...Map.groupBy(shown, ({ tag }) => tag)].map(([tag, operations]) => (
        <section key={tag} className="mt-1">
          <h2 className="mb-2 font-semibold text-md">{tag}</h2>
          <div className="panel divide-y overflow-hidden">
            {operations.map((operation) => (
              <OperationRow key={operation.id} operation={operation} root={root} />
            ))}
          </div>
        </section>
      ))}
    </>
  );
}

export function ReferencePage(): ReactNode {
  const query = useQuery({ queryKey: ["openapi"], queryFn: async () => asObject(await unwrap(fetch(documentUrl))) });
  return (
    <>
      <header className="border-b bg-sunken">
        <div className="mx-auto flex h-14 max-w-6xl items-center justify-between px-4 md:px-8">
          <Logo />
          <Link to="/" preload={false} className={buttonClass()}>
            Dashboard
          </Link>
        </div>
      </header>
      <main>
        <Page
          title="API reference"
          description={
            <>
              Made from the{" "}
              <a href={documentUrl} className="link">
                OpenAPI document
              </a>{" "}
              of this Patchbay.
            </>
          }
        >
          <QueryView query={query}>{(root) => <Operations root={root} />}</QueryView>
        </Page>
      </main>
    </>
  );
}
