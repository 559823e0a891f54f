import type { ReactNode } from "react";
import { useMe } from "../accounts/queries.ts";
import { NoServers } from "../servers/no-servers.tsx";
import { useServers } from "../servers/queries.ts";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Attention } from "./attention.tsx";
import { Usage } from "./usage.tsx";

export function HomePage(): ReactNode {
  const { organization } = useMe();
  const servers = useServers();
  return (
    <Page title="Home" description={`${organization.name} at a glance.`}>
      <QueryView query={servers}>
        {(all) => (
          <>
            <Attention servers={all} />
            {all.length === 0 && <NoServers />}
          </>
        )}
      </QueryView>
      {servers.data?.length !== 0 && <Usage />}
    </Page>
  );
}
