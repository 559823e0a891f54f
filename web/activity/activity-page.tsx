import { useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useIsAdmin } from "../organization/roles.tsx";
import { Page } from "../ui/page.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { AuditTab } from "./audit-tab.tsx";
import { CallsTab } from "./calls-tab.tsx";
import { from } from "./search.ts";

const tabs = [
  { id: "calls", label: "Calls", Content: CallsTab },
  { id: "changes", label: "Changes", Content: AuditTab },
] as const;

export function ActivityPage(): ReactNode {
  const asked = useSearch({ from }).tab;
  const navigate = useNavigate({ from });
  const { id, Content } = tabs.find((tab) => tab.id === asked) ?? tabs[0];
  const description = useIsAdmin()
    ? "What everyone has done through Patchbay."
    : "What you have done through Patchbay.";
  return (
    <Page title="Activity" description={description}>
      <Tabs label="Activity" tabs={tabs} value={id} onChange={(tab) => navigate({ search: { tab }, replace: true })}>
        <Content />
      </Tabs>
    </Page>
  );
}
