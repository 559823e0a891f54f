import type { ReactNode } from "react";
import { useMe } from "../accounts/queries.ts";
import { NoServers } from "../servers/no-servers.tsx";
import { type Server, useServers } from "../servers/queries.ts";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { SkeletonRows } from "../ui/skeleton.tsx";
import { Attention } from "./attention.tsx";
import { FirstSteps } from "./first-steps.tsx";
import { useDismissal, useProgress } from "./progress.ts";
import { Usage } from "./usage.tsx";

function Overview({ servers }: { servers: Server[] }): ReactNode {
  const query = useProgress();
  const [isDismissed, dismiss] = useDismissal();
  if (query.isPending) return <SkeletonRows />;
  const progress = query.data;
  const isGuided = progress !== undefined && !progress.isUnderWay && !isDismissed;
  return (
    <>
      {isGuided && <FirstSteps servers={servers} progress={progress} onDismiss={dismiss} />}
      <Attention servers={servers} />
      {!isGuided && servers.length === 0 && <NoServers />}
      {servers.length > 0 && (!isGuided || progress.hasCalled) && <Usage />}
    </>
  );
}

export function HomePage(): ReactNode {
  return (
    <Page title="Home" description={`${useMe().organization.name} at a glance.`}>
      <QueryView query={useServers()}>{(servers) => <Overview servers={servers} />}</QueryView>
    </Page>
  );
}
