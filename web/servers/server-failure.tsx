import { RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { fieldError } from "../api/errors.ts";
import { DownSince } from "../health/incidents.tsx";
import { ReinstallButton } from "../runner/reinstall.tsx";
import { Button, buttonClass } from "../ui/button.tsx";
import { Form, FormError } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { toastError } from "../ui/toast.tsx";
import { ApiKeyField, DroppedSecrets, keyChange, UrlField } from "./connection-fields.tsx";
import { failureOf } from "./failures.ts";
import { shortCommit, transportLabels } from "./labels.ts";
import { type ServerChange, useTestServer, useUpdateServer } from "./mutations.ts";
import type { Server } from "./queries.ts";
import { ServerLink } from "./server-link.tsx";
import { withScheme } from "./suggest-name.ts";

function Repair({ server }: { server: Server }): ReactNode {
  const { repair } = failureOf(server);
  const update = useUpdateServer(server.id);
  const test = useTestServer(server.id);
  const [url, setUrl] = useState(server.url ?? "");
  const [apiKey, setApiKey] = useState("");
  const moved = repair === "url" && withScheme(url) !== server.url;
  const asksForKey = repair === "key" || repair === "oauth" || (moved && server.auth.type === "apiKey");
  const transport = repair === "sse" || repair === "http" ? repair : undefined;

  const { source, lastErrorCode } = server;
  const isFaultInCode = source?.kind === "repo" && (lastErrorCode === "exited" || lastErrorCode === "install_failed");

  const change: ServerChange = {
    ...(transport && { type: transport }),
    ...(moved && { url: withScheme(url) }),
    ...(repair === "oauth" && { auth: { type: "oauth2" } }),
    ...keyChange(apiKey),
  };
  const changed = Object.keys(change).length > 0;
  const target = change.auth?.type === "oauth2" ? "OAuth logins" : transport && transportLabels[transport];
  const label = target ? `Switch to ${target}` : changed ? "Save and test" : "Test again";

  // Without this, an attempt that fails in the same way would seem to have done nothing.
  function reportFailure({ status }: { status: string }): void {
    if (status === "failed") toastError(new Error("Tested again, and it still fails."));
  }

  function submit(): void {
    if (changed) update.mutate(change, { onSuccess: reportFailure });
    else test.mutate(undefined, { onSuccess: reportFailure });
  }

  return (
    <Form onSubmit={submit} className="mt-3 max-w-lg gap-y-3">
      {repair === "url" && <UrlField value={url} onValue={setUrl} error={fieldError(update.error, "url")} />}
      {moved && <DroppedSecrets server={server} />}
      {asksForKey && (
        <ApiKeyField
          note={repair === "oauth" && "Instead of OAuth"}
          value={apiKey}
          onValue={setApiKey}
          error={fieldError(update.error, "auth.apiKey")}
        />
      )}
      <FormError error={update.error} fields={["url", "auth.apiKey"]} />
      {isFaultInCode && (
        <p>
          It stays on commit <code>{shortCommit(source.commit)}</code>. After you have pushed a fix, reinstall it.
        </p>
      )}
      <div className="flex flex-wrap gap-2">
        <Button type="submit" icon={changed ? undefined : RefreshCw} pending={update.isPending || test.isPending}>
          {label}
        </Button>
        {isFaultInCode && <ReinstallButton server={server} label="Reinstall" />}
        {repair === "settings" && (
          <ServerLink id={server.id} tab="settings" className={buttonClass()}>
            Open settings
          </ServerLink>
        )}
        {server.type === "stdio" && (
          <ServerLink id={server.id} tab="process" className={buttonClass()}>
            View log
          </ServerLink>
        )}
      </div>
    </Form>
  );
}

/** Why a server failed its test or check, whose problem that is, and the action that repairs it. */
export function ServerFailure({ server }: { server: Server }): ReactNode {
  const { title, fault } = failureOf(server);
  return (
    <Notice tone="bad" title={title}>
      <p className="whitespace-pre-wrap">{server.lastError}</p>
      <p className="mt-1 text-muted">{fault}</p>
      <DownSince server={server} />
      {server.canManage ? (
        <Repair key={`${server.lastErrorCode} ${server.url}`} server={server} />
      ) : (
        <p className="mt-1">
          Ask {server.type === "stdio" ? "an admin" : `${server.ownerName} or an admin`} to look into it.
        </p>
      )}
    </Notice>
  );
}
