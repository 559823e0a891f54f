import { Link, useParams } from "@tanstack/react-router";
import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { hasStatus } from "../api/errors.ts";
import { LoginPanel } from "../connections/login-row.tsx";
import { Progress } from "../runner/progress.tsx";
import { ReinstallButton, ReinstallFailure } from "../runner/reinstall.tsx";
import { RunnerNotices } from "../runner/runner-notices.tsx";
import { BackLink, RecordNotFound } from "../shell/back-link.tsx";
import { buttonClass } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { HeldNotice } from "./changes/held-notice.tsx";
import { StoredLookalikes } from "./credentials/lookalike-warnings.tsx";
import { MissingCredentials } from "./credentials/missing-credentials.tsx";
import { showsFailure } from "./failures.ts";
import { displayName, targetOf } from "./labels.ts";
import { lacksLogin, type Server, useServer } from "./queries.ts";
import { RunToolLink } from "./run-tool-link.tsx";
import { ServerEvidence } from "./server-evidence.tsx";
import { ServerFailure } from "./server-failure.tsx";
import { ServerToggle } from "./server-status.tsx";
import { ServerTabs } from "./server-tabs.tsx";
import { TestServerButton } from "./test-button.tsx";

function Actions({ server }: { server: Server }): ReactNode {
  const params = useOrganizationParams();
  return (
    <>
      <span className="mr-2 flex items-center gap-2 text-muted max-sm:mb-1 max-sm:w-full">
        <ServerToggle server={server} />
        Enabled
      </span>
      <Link to="/o/$organizationId/activity" params={params} search={{ server: server.name }} className={buttonClass()}>
        <ScrollText />
        View calls
      </Link>
      {server.canManage && server.source?.kind === "repo" && <ReinstallButton server={server} />}
      {server.canManage && <TestServerButton server={server}>Test</TestServerButton>}
      {server.status === "connected" && server.canUse && !lacksLogin(server) && <RunToolLink server={server} />}
    </>
  );
}

export function ServerPage(): ReactNode {
  const { serverId } = useParams({ from: "/o/$organizationId/settings/servers/$serverId" });
  const query = useServer(serverId);
  const missing = hasStatus(query.error, 404);
  const server = missing ? undefined : query.data;

  return (
    <Page
      title={server ? displayName(server) : "Server"}
      description={server && (server.description || <span className="line-clamp-2">{targetOf(server)}</span>)}
      actions={server && <Actions server={server} />}
      back={<BackLink to="/o/$organizationId/settings/servers" />}
    >
      {missing ? (
        <RecordNotFound title="Server not found" list="/o/$organizationId/settings/servers">
          It was deleted, or it is not shared with you.
        </RecordNotFound>
      ) : (
        <QueryView query={query}>
          {(loaded) => (
            <>
              <MissingCredentials server={loaded} />
              {showsFailure(loaded) && <ServerFailure server={loaded} />}
              {loaded.type === "stdio" && <Progress server={loaded} />}
              <ReinstallFailure server={loaded} />
              <HeldNotice server={loaded} />
              <StoredLookalikes server={loaded} />
              {loaded.type === "stdio" && <RunnerNotices />}
              {!loaded.enabled && <Notice>This server is disabled, so no client can see or call its tools.</Notice>}
              {!loaded.canUse && (
                <Notice>It is not shared with you. As an admin you can manage it, but not call it.</Notice>
              )}
              {loaded.loginWarning && (
                <Notice tone="warn" title="Logins may not last">
                  {loaded.loginWarning}
                </Notice>
              )}
              {loaded.login && loaded.canUse && <LoginPanel server={loaded} />}
              <ServerEvidence server={loaded} />
              <ServerTabs server={loaded} />
            </>
          )}
        </QueryView>
      )}
    </Page>
  );
}
