import { SearchX } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Filter } from "../activity/filters.tsx";
import { useSearchState } from "../lib/use-search-state.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { LoadMore } from "../ui/load-more.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { type FormProps, LimitsForm } from "./limits-form.tsx";
import { OrganizationList } from "./organization-list.tsx";
import { useHostedOrganization, useHostedOrganizations } from "./queries.ts";
import { ResumeForm, SuspendForm } from "./suspension-forms.tsx";

const from = "/o/$organizationId/operator";
const TYPING_PAUSE_MS = 250;

const states = [
  { id: "active", label: "Active" },
  { id: "suspended", label: "Suspended" },
];
const dialogs = [
  { name: "limits", title: "Set limits", Form: LimitsForm },
  { name: "suspend", title: "Suspend this organization?", Form: SuspendForm },
  { name: "resume", title: "Lift the suspension?", Form: ResumeForm },
];

/** Each search is a query of the database, so it waits for a pause in the typing. */
function useSettled(text: string | undefined): string | undefined {
  const [settled, settle] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => settle(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

type ChosenProps = { id: string | undefined; Form(props: FormProps): ReactNode; onClose(): void };

/** Anyone can take any name, so the owners are shown with it. */
function Chosen({ id, Form, onClose }: ChosenProps): ReactNode {
  // The address loses the id while the dialog is still fading out.
  const [openedFor] = useState(id ?? "");
  return (
    <QueryView query={useHostedOrganization(openedFor)}>
      {(organization) => (
        <div className="flex flex-col gap-4 wrap-anywhere">
          <Facts>
            <Fact label="Organization">{organization.name}</Fact>
            <Fact label="Owners">{organization.ownerEmails.join(", ")}</Fact>
          </Facts>
          <Form organization={organization} onClose={onClose} />
        </div>
      )}
    </QueryView>
  );
}

export function OperatorPage(): ReactNode {
  const [search, go] = useSearchState(from);
  const close = (): void => go({ dialog: undefined, id: undefined });
  const query = useHostedOrganizations(useSettled(search.q), search.state);
  const clear = <Button onClick={() => go({ q: undefined, state: undefined })}>Clear filters</Button>;

  return (
    <Page title="Organizations" description="Everyone on this Patchbay, newest first. You see counts, and no content.">
      <div className="flex flex-wrap gap-2">
        <FilterInput label="Search by name, owner or id" value={search.q} onChange={(q) => go({ q })} />
        <div className="w-full sm:w-40">
          <Filter
            label="State"
            all="Any state"
            options={states}
            value={search.state}
            onChange={(state) => go({ state })}
          />
        </div>
      </div>
      <QueryView query={query}>
        {(items) =>
          items.length === 0 ? (
            <EmptyState icon={SearchX} title="No organizations match" action={clear}>
              None fits these filters.
            </EmptyState>
          ) : (
            <OrganizationList items={items} onOpen={(dialog, id) => go({ dialog, id })} />
          )
        }
      </QueryView>
      <LoadMore query={query}>Show older organizations</LoadMore>
      {dialogs.map(({ name, title, Form }) => (
        <Dialog key={name} open={search.dialog === name && search.id !== undefined} onClose={close} title={title}>
          <Chosen id={search.id} Form={Form} onClose={close} />
        </Dialog>
      ))}
    </Page>
  );
}
