import { Link } from "@tanstack/react-router";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { limits } from "../../workers/platform/limits.ts";
import { useOrganizationParams } from "../accounts/queries.ts";
import { useCreateKey } from "../keys/queries.ts";
import { Button } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { SelectField } from "../ui/field.tsx";
import { FormError } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import type { Client, Method } from "./clients.ts";

/** With `agent`, the key is bound to the agent of that name. */
type Target = { client: Client; name: string; url: string; agent?: string };

function WithKey({ client, name, url, agent }: Target): ReactNode {
  const params = useOrganizationParams();
  const createKey = useCreateKey();
  const created = createKey.data;
  return (
    <>
      <p className="text-muted">{client.instruction}</p>
      <CodeBlock
        title={client.place}
        json={client.json}
        copyable={Boolean(created)}
        text={client.snippet({ name, url, key: created?.key ?? "<your key>" })}
      />
      <FormError error={createKey.error} />
      {created ? (
        <Notice tone="good" title="The snippet is ready to copy">
          Its key can use {agent ? "this agent's tools alone" : "all your tools"}, and is shown only until you leave
          this tab. You can revoke it, as “{created.name}”, under{" "}
          <Link to="/o/$organizationId/settings/keys" params={params} className="link">
            API keys
          </Link>
          .
        </Notice>
      ) : (
        <Button
          variant="primary"
          icon={KeyRound}
          className="self-start"
          pending={createKey.isPending}
          onClick={() => createKey.mutate({ name: client.label, scopes: ["mcp"], agent })}
        >
          Create key for {client.label}
        </Button>
      )}
    </>
  );
}

function WithBrowser({ client, name, url }: Target): ReactNode {
  return (
    <>
      <p className="text-muted">
        {client.instruction} {client.signIn}
      </p>
      <CodeBlock title={client.place} json={client.json} text={client.snippet({ name, url, key: undefined })} />
      {client.isHosted && !url.startsWith("https:") && (
        <Notice tone="warn" title={`${client.label} cannot reach this address`}>
          It connects from the internet, so Patchbay needs a public HTTPS address as its PUBLIC_URL.
        </Notice>
      )}
    </>
  );
}

type Props = Target & { method: Method; onMethod(method: string): void };

function SignIn({ method, onMethod, ...target }: Props): ReactNode {
  if (target.client.isHosted) return <WithBrowser {...target} />;
  if (target.client.signIn === undefined) return <WithKey {...target} />;
  return (
    <>
      <SelectField label="Signs in" value={method} onValue={onMethod}>
        <option value="key">With an API key</option>
        <option value="browser">Through your browser, with no key to keep</option>
      </SelectField>
      {method === "key" ? <WithKey {...target} /> : <WithBrowser {...target} />}
    </>
  );
}

/** One server's endpoint lists every tool unasked. */
export function ClientSetup({ isOneServer, ...props }: Props & { isOneServer?: boolean }): ReactNode {
  const { client, url } = props;
  if (isOneServer) return <SignIn {...props} />;
  return (
    <>
      <SignIn {...props} url={client.hasToolSearch ? `${url}?tools=all` : url} />
      <p className="text-muted text-xs/4.5">
        {client.hasToolSearch
          ? `${client.label} has a tool search of its own, so this asks for every tool with ?tools=all.`
          : `Above ${limits.undeferredTools} tools, the client gets their names and loads each on demand. Add ?tools=all to the URL to list them all.`}
      </p>
    </>
  );
}
