import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { Status } from "../ui/badge.tsx";
import { buttonClass } from "../ui/button.tsx";
import { ListSection } from "../ui/list-section.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Rows } from "../ui/rows.tsx";
import { type SecretToRotate, useSecretsToRotate } from "./queries.ts";
import { secretLabel } from "./secret-label.ts";

function SecretRow({ secret }: { secret: SecretToRotate }): ReactNode {
  const { kind, recordId, recordName, field, knownTo, removedAt } = secret;
  const params = useOrganizationParams();
  const look = { "aria-label": `Replace ${secretLabel(field)} of ${recordName}`, className: buttonClass() };
  return (
    <li className="flex min-h-15 flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
      <div className="min-w-0 flex-1 basis-64">
        <p className="font-medium text-md">
          {recordName} <span className="font-normal text-muted">·</span> {secretLabel(field)}
        </p>
        <p className="text-muted">
          Entered by {knownTo.name} ({knownTo.email}), who left <RelativeTime value={removedAt} />
        </p>
      </div>
      <p className="max-sm:flex-1">
        <Status tone="warn">Still in use</Status>
      </p>
      {kind === "server" && (
        <Link
          {...look}
          to="/o/$organizationId/settings/servers/$serverId"
          params={{ ...params, serverId: recordId }}
          search={{ tab: "settings" }}
        >
          Replace
        </Link>
      )}
      {kind === "repository" && (
        <Link
          {...look}
          to="/o/$organizationId/settings/repositories"
          params={params}
          search={{ dialog: "edit", id: recordId }}
        >
          Replace
        </Link>
      )}
      {kind === "secret" && (
        <Link
          {...look}
          to="/o/$organizationId/settings/secrets"
          params={params}
          search={{ dialog: "set", key: recordId }}
        >
          Replace
        </Link>
      )}
      {kind === "provider" && (
        <Link
          {...look}
          to="/o/$organizationId/settings/models"
          params={params}
          search={{ dialog: "provider", name: recordName }}
        >
          Replace
        </Link>
      )}
      {kind === "webhook" && (
        <Link
          {...look}
          to="/o/$organizationId/settings/webhooks/$webhookId"
          params={{ ...params, webhookId: recordId }}
          search={{ tab: "settings" }}
        >
          Replace
        </Link>
      )}
      {kind === "sso" && (
        <Link {...look} to="/o/$organizationId/settings/sso" params={params}>
          Replace
        </Link>
      )}
    </li>
  );
}

/** Shows nothing while there is nothing to do. */
export function SecretsToRotate(): ReactNode {
  return (
    <QueryView query={useSecretsToRotate()} skeleton={null}>
      {(secrets) =>
        secrets.length > 0 && (
          <ListSection
            title="Secrets to rotate"
            description="Former members entered these, and may still know them. Get a new one from its issuer, enter it here, and revoke the old one."
          >
            <Rows label="Secrets to rotate" items={secrets}>
              {(secret) => <SecretRow key={`${secret.recordId} ${secret.field}`} secret={secret} />}
            </Rows>
          </ListSection>
        )
      }
    </QueryView>
  );
}
