import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { api, unwrap } from "../api/client.ts";
import { Button } from "../ui/button.tsx";
import { Form, FormError } from "../ui/form.tsx";
import { FOUNDER_FIELDS, FounderFields, NO_FOUNDER } from "./account-fields.tsx";
import { AuthLayout, DeadEnd } from "./auth-layout.tsx";
import { useSignUpOffer } from "./queries.ts";

export function SignUpPage(): ReactNode {
  const [founder, setFounder] = useState(NO_FOUNDER);
  const signUp = useMutation({
    mutationFn: () => unwrap(api.signup.$post({ json: founder })),
    onSuccess: ({ organizationId }) => location.replace(`/o/${organizationId}`),
  });
  if (useSignUpOffer().data?.open === false) {
    return <DeadEnd title="Sign-up is by invitation" description="Ask an admin of your organization for a link." />;
  }

  const footer = (
    <>
      Already have an account?{" "}
      <Link to="/sign-in" className="link">
        Sign in
      </Link>
    </>
  );
  return (
    <AuthLayout title="Create an account" description="It comes with an organization of your own." footer={footer}>
      <Form change={signUp} onSubmit={signUp.mutate}>
        <FounderFields value={founder} onValue={setFounder} error={signUp.error} autoFocus />
        <FormError error={signUp.error} fields={FOUNDER_FIELDS} />
        <Button type="submit" variant="primary" className="mt-2" pending={signUp.isPending || signUp.isSuccess}>
          Create account
        </Button>
      </Form>
    </AuthLayout>
  );
}
