import { useMutation } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { api, unwrap } from "../api/client.ts";
import { fieldError, hasStatus } from "../api/errors.ts";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/field.tsx";
import { Form, FormError } from "../ui/form.tsx";
import { FOUNDER_FIELDS, FounderFields, NO_FOUNDER } from "./account-fields.tsx";
import { AuthLayout } from "./auth-layout.tsx";

export function SetupPage(): ReactNode {
  const linkToken = useSearch({ from: "/setup" }).token;
  const navigate = useNavigate();
  const [token, setToken] = useState(linkToken ?? "");
  const [askForToken, setAskForToken] = useState(!linkToken);
  const [founder, setFounder] = useState(NO_FOUNDER);

  const setup = useMutation({
    mutationFn: () => unwrap(api.setup.$post({ json: { token: token.trim(), ...founder } })),
    onSuccess: () => navigate({ to: "/", replace: true }),
    onError: (error) => hasStatus(error, 403) && setAskForToken(true),
  });

  return (
    <AuthLayout title="Set up Patchbay" description="Create your organization and the account that owns it.">
      <Form change={setup} onSubmit={setup.mutate}>
        {askForToken && (
          <TextField
            label="Setup token"
            hint="It is in the setup link that Patchbay printed when it started."
            required
            className="font-mono"
            value={token}
            onValue={setToken}
            error={fieldError(setup.error, "token")}
          />
        )}
        <FounderFields value={founder} onValue={setFounder} error={setup.error} autoFocus={Boolean(linkToken)} />
        <FormError error={setup.error} fields={[...FOUNDER_FIELDS, ...(askForToken ? ["token"] : [])]} />
        <Button type="submit" variant="primary" className="mt-2" pending={setup.isPending}>
          Finish setup
        </Button>
      </Form>
    </AuthLayout>
  );
}
