import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useLocation, useSearch } from "@tanstack/react-router";
import type { InferResponseType } from "hono/client";
import { type ReactNode, useState } from "react";
import { AuthLayout } from "../accounts/auth-layout.tsx";
import { api, organizationHeader, unwrap } from "../api/client.ts";
import { hasCode } from "../api/errors.ts";
import { Button } from "../ui/button.tsx";
import { SelectField } from "../ui/field.tsx";
import { FormError } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { reachOf } from "./labels.ts";

type Request = InferResponseType<typeof api.consent.$get, 200>;

const START_AGAIN = "Remove Patchbay from the client, and add it again.";
const refusals = new Map([
  ["invalid_client", `Patchbay does not know this client, or could not read its description. ${START_AGAIN}`],
  ["invalid_redirect", `The client wants to be answered at an address that it did not register. ${START_AGAIN}`],
]);

const cautions: Record<Request["redirect"]["kind"], string> = {
  web: "Allow it only if you trust that site, and have just asked it to connect.",
  loopback: "That is a program on this device. Allow it only if you have just asked one to connect.",
  app: "That is an app on this device. Allow it only if you have just asked it to connect.",
};

function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex justify-between gap-4 px-3 py-2">
      <dt className="shrink-0 text-muted">{label}</dt>
      <dd className="min-w-0 text-right font-medium">{children}</dd>
    </div>
  );
}

function Decision({ request, asked }: { request: string; asked: Request }): ReactNode {
  const next = useLocation().href;
  const { client, redirect, organizations } = asked;
  const opened = organizations.filter(({ needsSso }) => !needsSso);
  const [chosen, choose] = useState<{ id?: string; endpoint?: string }>({});
  const organization =
    organizations.find(({ id }) => id === chosen.id) ??
    opened.find(({ endpoints }) => endpoints.length > 0) ??
    opened[0];
  const endpoint = chosen.endpoint ?? organization?.endpoints[0];
  const decide = useMutation({
    mutationFn: (allow: boolean) => {
      const headers = organizationHeader(allow ? organization?.id : undefined);
      return unwrap(api.consent.$post({ json: { request, allow, endpoint } }, { headers }));
    },
    onSuccess: ({ url }) => location.assign(url),
  });
  if (decide.isSuccess) {
    return (
      <Notice tone="good">Your answer is on its way to the client. You can close this page once it has it.</Notice>
    );
  }

  return (
    <>
      {organizations.length > 1 && (
        <SelectField label="Organization" value={organization?.id ?? ""} onValue={(id) => choose({ id })}>
          {organizations.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </SelectField>
      )}
      {asked.endpoint === null && endpoint !== undefined && (
        <SelectField label="Tools" value={endpoint} onValue={(endpoint) => choose({ ...chosen, endpoint })}>
          {organization?.endpoints.map((option) => (
            <option key={option} value={option}>
              {reachOf(option)}
            </option>
          ))}
        </SelectField>
      )}
      <dl className="panel divide-y">
        <Fact label="Client">{client.name}</Fact>
        <Fact label="Published by">{client.publisher ?? "Not verified"}</Fact>
        {organizations.length === 1 && <Fact label="Organization">{organization?.name}</Fact>}
        {asked.endpoint !== null && <Fact label="Tools">{reachOf(asked.endpoint)}</Fact>}
        <div className="px-3 py-2">
          <dt className="text-muted">Redirects to</dt>
          <dd>
            <code className="text-xs">{redirect.uri}</code>
          </dd>
        </div>
      </dl>
      {endpoint !== undefined && (
        <Notice tone="warn" title={`Access goes to ${redirect.host}`}>
          {cautions[redirect.kind]}
        </Notice>
      )}
      {organization?.needsSso && (
        <Notice>
          {organization.name} requires single sign-on.{" "}
          <Link to="/sign-in" search={{ organization: organization.id, next }} className="link">
            Sign in through it
          </Link>
        </Notice>
      )}
      {endpoint === undefined && !organization?.needsSso && (
        <Notice tone="bad">
          {organization?.name}{" "}
          {organization?.isSuspended
            ? "is suspended. Ask the operator of this Patchbay."
            : "has no such server or agent, or it is not shared with you."}
        </Notice>
      )}
      <FormError error={decide.error} />
      <div className="mt-2 grid grid-cols-2 gap-2">
        <Button disabled={decide.isPending} onClick={() => decide.mutate(false)}>
          Deny
        </Button>
        <Button
          variant="primary"
          disabled={endpoint === undefined}
          pending={decide.isPending && decide.variables}
          onClick={() => decide.mutate(true)}
        >
          Allow
        </Button>
      </div>
    </>
  );
}

function Consent({ request }: { request: string }): ReactNode {
  const query = useQuery({
    queryKey: ["consent", request],
    queryFn: () => unwrap(api.consent.$get({ query: { request } })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  if (hasCode(query.error, "request_lapsed")) return <Refusal reason={query.error?.message} />;
  return (
    <AuthLayout
      title={query.data ? `Connect ${query.data.client.name}?` : "Connect a client?"}
      description="It will be able to call your tools as you, with your logins, until you revoke it."
      footer={query.data && `Signed in as ${query.data.email}`}
    >
      <QueryView query={query}>{(asked) => <Decision request={request} asked={asked} />}</QueryView>
    </AuthLayout>
  );
}

function Refusal({ reason = `The client's request is not valid. ${START_AGAIN}` }: { reason?: string }): ReactNode {
  return <AuthLayout title="The client cannot be connected" description={reason} />;
}

export function ConsentPage(): ReactNode {
  const { request, error = "" } = useSearch({ from: "/consent" });
  return request === undefined ? <Refusal reason={refusals.get(error)} /> : <Consent request={request} />;
}
