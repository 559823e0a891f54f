import { useMutation, useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import type { InferResponseType } from "hono/client";
import { type ReactNode, useState } from "react";
import { NewPasswordField } from "../accounts/account-fields.tsx";
import { AuthLayout, DeadEnd } from "../accounts/auth-layout.tsx";
import { api, unwrap } from "../api/client.ts";
import { fieldError, hasStatus } from "../api/errors.ts";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/field.tsx";
import { Form, FormError } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryView } from "../ui/query-view.tsx";

const passwordReset = api["password-reset"];
type Details = InferResponseType<typeof passwordReset.describe.$post, 200>;

function ResetForm({ token, details }: { token: string; details: Details }): ReactNode {
  const [password, setPassword] = useState("");
  const reset = useMutation({
    mutationFn: () => unwrap(passwordReset.$post({ json: { token, password } })),
    // A new document, since this browser may have been signed in as someone else.
    onSuccess: () => location.replace("/"),
  });
  return (
    <Form change={reset} onSubmit={reset.mutate}>
      <TextField label="Email" type="email" autoComplete="username" readOnly value={details.email} />
      <NewPasswordField
        label="New password"
        autoFocus
        value={password}
        onValue={setPassword}
        error={fieldError(reset.error, "password")}
      />
      <Notice>
        You will be signed out everywhere else.
        {details.endsAccess &&
          " Your API keys, connected clients, logins to servers and link to single sign-on end too."}
      </Notice>
      {details.liftsSsoIn.length > 0 && (
        <Notice tone="warn">
          So that your password lets you in, single sign-on will no longer be required in{" "}
          {new Intl.ListFormat("en").format(details.liftsSsoIn)}.
        </Notice>
      )}
      <FormError error={reset.error} fields={["password"]} />
      <Button type="submit" variant="primary" className="mt-2" pending={reset.isPending || reset.isSuccess}>
        Set password
      </Button>
    </Form>
  );
}

export function ResetPasswordPage(): ReactNode {
  const { token = "" } = useSearch({ from: "/reset-password" });
  const query = useQuery({
    queryKey: ["password-reset", token],
    queryFn: () => unwrap(passwordReset.describe.$post({ json: { token } })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  if (query.error && hasStatus(query.error, 400, 404, 409)) {
    return <DeadEnd title="This link does not work" description={query.error.message} />;
  }
  return (
    <AuthLayout title="Set a new password" description="You will use it to sign in to Patchbay from now on.">
      <QueryView query={query}>{(details) => <ResetForm token={token} details={details} />}</QueryView>
    </AuthLayout>
  );
}
