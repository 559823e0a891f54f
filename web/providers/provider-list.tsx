import { skipToken, useQuery } from "@tanstack/react-query";
import { List, Pencil, Trash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMe } from "../accounts/queries.ts";
import { useAgents } from "../agents/queries.ts";
import { queryClient } from "../api/query-client.ts";
import { useIsAdmin } from "../organization/roles.tsx";
import { ActionMenu } from "../ui/action-menu.tsx";
import { Status, type Tone } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { DependentsAmong } from "../ui/dependents.tsx";
import { Fact } from "../ui/facts.tsx";
import { Notice } from "../ui/notice.tsx";
import { Rows } from "../ui/rows.tsx";
import { toast } from "../ui/toast.tsx";
import { deleteProvider, type Provider, testProvider } from "./queries.ts";
import { kindLabels } from "./services.ts";

type Show = (dialog: "provider" | "models", name: string) => void;
type Outcome = Awaited<ReturnType<typeof testProvider>>;

const grid = "gap-x-4 lg:grid lg:grid-cols-[minmax(0,1fr)_14rem_7rem_7rem]";

/** The provider's row shows how it goes, for as long as the page is open. */
export function startTest(name: string): void {
  const queryFn = (): Promise<Outcome> => testProvider(name).catch(({ message }: Error) => ({ ok: false, message }));
  void queryClient.prefetchQuery({ queryKey: ["provider-test", name], queryFn, staleTime: 0 });
}

function statusOf(isSetUp: boolean, test: Outcome | undefined): { tone: Tone; label: string } {
  if (!isSetUp) return { tone: "neutral", label: "Not set up" };
  return test?.ok === false ? { tone: "bad", label: "Test failed" } : { tone: "good", label: "Configured" };
}

function ProviderFacts({ name }: { name: string }): ReactNode {
  return (
    <>
      <Fact label="Owner">{useMe().organization.name}</Fact>
      <DependentsAmong label="Agents that use it" among={useAgents()} where={({ provider }) => provider === name} />
    </>
  );
}

function ProviderRow({ provider, onShow }: { provider: Provider; onShow: Show }): ReactNode {
  const { name, kind, baseUrl, defaultModel, isSetUp, hasRecord } = provider;
  const isAdmin = useIsAdmin();
  const [isDeleting, setIsDeleting] = useState(false);
  const test = useQuery<Outcome>({ queryKey: ["provider-test", name], queryFn: skipToken, gcTime: 0 });
  const { tone, label } = statusOf(isSetUp, test.data);
  const remedy = test.data?.ok ? !defaultModel && "Choose a default model" : "Change settings";
  const actions = [
    { label: "List models", icon: List, offered: isSetUp, run: () => onShow("models", name) },
    { label: "Edit", icon: Pencil, offered: isAdmin && isSetUp, run: () => onShow("provider", name) },
    { label: "Delete", icon: Trash, offered: isAdmin && hasRecord, run: () => setIsDeleting(true) },
  ];
  return (
    <li className={`${grid} flex min-h-15 flex-wrap items-center gap-y-2 px-4 py-2.5`}>
      <div className="min-w-0 max-lg:w-full">
        <p className="font-medium font-mono">{name}</p>
        <p className="text-muted text-xs/4.5">{[kindLabels[kind], baseUrl].filter(Boolean).join(" · ")}</p>
      </div>
      <p className="min-w-0 text-muted max-lg:w-full">
        {defaultModel ? <code>{defaultModel}</code> : "No default model"}
      </p>
      <p className="max-lg:flex-1">
        <Status tone={tone}>{label}</Status>
      </p>
      <div className="flex justify-end gap-1">
        {isAdmin && isSetUp && (
          <Button aria-label={`Test ${name}`} pending={test.isFetching} onClick={() => startTest(name)}>
            Test
          </Button>
        )}
        {isAdmin && !isSetUp && (
          <Button aria-label={`Set up ${name}`} onClick={() => onShow("provider", name)}>
            Set up
          </Button>
        )}
        <ActionMenu label={`Actions for ${name}`} actions={actions} />
      </div>
      {isSetUp && test.data && !test.isFetching && (
        <div className="col-span-full w-full">
          <Notice
            tone={test.data.ok ? "good" : "bad"}
            action={remedy && <Button onClick={() => onShow("provider", name)}>{remedy}</Button>}
          >
            {test.data.message}
          </Notice>
        </div>
      )}
      <ConfirmDialog
        open={isDeleting}
        onClose={() => setIsDeleting(false)}
        title={`Delete ${name}?`}
        action="Delete provider"
        facts={<ProviderFacts name={name} />}
        onConfirm={() => deleteProvider(name).then(() => toast(`Deleted ${name}`))}
      >
        Agents and chats that use it cannot run until it is set up again, and running executions fail at their next
        turn. Its key cannot be recovered.
      </ConfirmDialog>
    </li>
  );
}

export function ProviderList({ providers, onShow }: { providers: Provider[]; onShow: Show }): ReactNode {
  return (
    <Rows label="Providers" items={providers} columns={{ grid, titles: ["Provider", "Default model", "Status"] }}>
      {(provider) => <ProviderRow key={provider.name} provider={provider} onShow={onShow} />}
    </Rows>
  );
}
