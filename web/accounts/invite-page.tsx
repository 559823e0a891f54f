import { useMutation, useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import type { InferResponseType } from "hono/client";
import { type ReactNode, useState } from "react";
import { api, unwrap } from "../api/client.ts";
import { fieldError, hasStatus } from "../api/errors.ts";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/field.tsx";
import { Form, FormError } from "../ui/form.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { NameField, NewPasswordField, PasswordField } from "./account-fields.tsx";
import { AuthLayout, DeadEnd, OrDivider } from "./auth-layout.tsx";
import { useSession } from "./queries.ts";
import { SsoButton } from "./sso/sign-in.tsx";

type Invitation = InferResponseType<typeof api.invitations.describe.$post, 200>;
type Props = { token: string; invitation: Invitation; isSignedIn: boolean };

function AcceptForm({ token, invitation: { email, existingUser, sso }, isSignedIn }: Props): ReactNode {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const accept = useMutation({
    mutationFn: async () => {
      // Where single sign-on is required, the password only says which account the identity is to be linked to.
      if (sso === "required") {
        await unwrap(api.auth["sign-in"].email.$post({ json: { email, password } }));
        return location.reload();
      }
      const json = { token, name: name || undefined, password: password || undefined };
      const { organizationId } = await unwrap(api.invitations.accept.$post({ json }));
      location.replace(`/o/${organizationId}/welcome`);
    },
  });
  const bound = { value: password, onValue: setPassword, error: fieldError(accept.error, "password") };
  return (
    <Form change={accept} onSubmit={accept.mutate}>
      <TextField label="Email" type="email" autoComplete="username" readOnly value={email} />
      {!existingUser && <NameField autoFocus value={name} onValue={setName} error={fieldError(accept.error, "name")} />}
      {!existingUser && <NewPasswordField {...bound} />}
      {existingUser && !isSignedIn && (
        <PasswordField autoFocus hint="This address has an account already." {...bound} />
      )}
      <FormError error={accept.error} fields={["name", "password"]} />
      <Button
        type="submit"
        variant={sso === "none" ? "primary" : "secondary"}
        className="mt-2"
        pending={accept.isPending || accept.isSuccess}
      >
        {sso === "required" ? "Sign in, to join with this account" : "Accept invitation"}
      </Button>
    </Form>
  );
}

function Ways(props: Props): ReactNode {
  const { token, invitation, isSignedIn } = props;
  const offersForm = invitation.sso !== "required" || (invitation.existingUser && !isSignedIn);
  const start = { organizationId: invitation.organization.id, invitation: token, link: isSignedIn };
  return (
    <>
      {invitation.sso !== "none" && <SsoButton start={start} />}
      {invitation.sso !== "none" && offersForm && <OrDivider />}
      {offersForm && <AcceptForm {...props} />}
    </>
  );
}

export function InvitePage(): ReactNode {
  const { token = "" } = useSearch({ from: "/invite" });
  const session = useSession().data;
  const query = useQuery({
    queryKey: ["invitation", token],
    queryFn: () => unwrap(api.invitations.describe.$post({ json: { token } })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  if (query.error && hasStatus(query.error, 400, 403)) {
    return <DeadEnd title="This invitation does not work" description={query.error.message} />;
  }
  const { data } = query;
  const role = data?.role === "member" ? "a member" : `an ${data?.role}`;
  return (
    <AuthLayout
      title={data ? `Join ${data.organization.name}` : "Invitation"}
      description={data && `${data.inviterName} invited you as ${role}.`}
    >
      <QueryView query={query}>
        {(invitation) => (
          <Ways
            token={token}
            invitation={invitation}
            isSignedIn={session?.byPassword === true && session.user.email === invitation.email}
          />
        )}
      </QueryView>
    </AuthLayout>
  );
}
