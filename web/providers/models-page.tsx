import { useNavigate, useSearch } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useIsAdmin } from "../organization/roles.tsx";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ModelListDialog } from "./model-list-dialog.tsx";
import { PriceDialog } from "./price-dialog.tsx";
import { PriceList } from "./price-list.tsx";
import { ProviderDialog } from "./provider-dialog.tsx";
import { ProviderList, startTest } from "./provider-list.tsx";
import { usePrices, useProviders } from "./queries.ts";

const from = "/o/$organizationId/settings/models";
const tabs = [
  { id: "providers", label: "Providers" },
  { id: "prices", label: "Prices" },
] as const;

type TabProps = { dialog?: string; name?: string; isAdmin: boolean; onShow(dialog?: string, name?: string): void };

function Providers({ dialog, name, isAdmin, onShow }: TabProps): ReactNode {
  function saved(savedName: string): void {
    onShow();
    startTest(savedName);
  }
  return (
    <QueryView query={useProviders()}>
      {(providers) => {
        const listed = providers.find((each) => each.name === name && each.isSetUp);
        return (
          <>
            {!providers.some(({ isSetUp }) => isSetUp) && (
              <Notice title="No model provider is set up">
                {isAdmin ? "Add" : "Ask an admin to add"} an API key from Anthropic or OpenAI, or the URL of a server
                such as Ollama.
              </Notice>
            )}
            <ProviderList providers={providers} onShow={onShow} />
            {isAdmin && dialog === "provider" && (
              <ProviderDialog providers={providers} name={name} onSaved={saved} onClose={() => onShow()} />
            )}
            {listed && dialog === "models" && <ModelListDialog provider={listed} onClose={() => onShow()} />}
          </>
        );
      }}
    </QueryView>
  );
}

function Prices({ dialog, name, isAdmin, onShow }: TabProps): ReactNode {
  return (
    <>
      <p className="text-muted">
        In US dollars for a million tokens. The cost of a model that is not listed shows as unknown, and no limit on
        cost stops it.
      </p>
      <QueryView query={usePrices()}>
        {(prices) => (
          <>
            <PriceList prices={prices} onEdit={(model) => onShow("price", model)} />
            {isAdmin && dialog === "price" && (
              <PriceDialog price={prices.find(({ model }) => model === name)} onClose={() => onShow()} />
            )}
          </>
        )}
      </QueryView>
    </>
  );
}

export function ModelsPage(): ReactNode {
  const { tab, dialog, name } = useSearch({ from });
  const navigate = useNavigate({ from });
  const isAdmin = useIsAdmin();
  const showsPrices = tab === "prices";
  const onShow: TabProps["onShow"] = (dialog, name) =>
    void navigate({ search: { tab, dialog, name }, replace: true, resetScroll: false });
  const Content = showsPrices ? Prices : Providers;
  return (
    <Page
      title="Models"
      description="The providers that agents run on, and what their models cost."
      actions={
        isAdmin && (
          <Button variant="primary" icon={Plus} onClick={() => onShow(showsPrices ? "price" : "provider")}>
            {showsPrices ? "Add prices" : "Add provider"}
          </Button>
        )
      }
    >
      <Tabs
        label="Models"
        tabs={tabs}
        value={showsPrices ? "prices" : "providers"}
        onChange={(id) => navigate({ search: { tab: id === "prices" ? id : undefined }, replace: true })}
      >
        <Content dialog={dialog} name={name} isAdmin={isAdmin} onShow={onShow} />
      </Tabs>
    </Page>
  );
}
