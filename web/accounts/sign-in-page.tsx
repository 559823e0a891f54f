import { useMutation } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { api, unwrap } from "../api/client.ts";
import { fieldError } from "../api/errors.ts";
import { Button } from "../ui/button.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { TextField } from "../ui/field.tsx";
import { Form, FormError } from "../ui/form.tsx";
import { PasswordField } from "./account-fields.tsx";
import { AuthLayout, OrDivider } from "./auth-layout.tsx";
import { afterSignIn } from "./guards.ts";
import { lastOrganization } from "./last-organization.ts";
import { useSession, useSignUpOffer } from "./queries.ts";
import { FindSso, LiftRequirement, SsoButton, useDefaultOrganization, useSsoOffer } from "./sso/sign-in.tsx";

function PasswordForm({ next, isMain }: { next: string; isMain: boolean }): ReactNode {
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const signIn = useMutation({
    mutationFn: () => unwrap(api.auth["sign-in"].email.$post({ json: { email, password } })),
    onSuccess: () => location.replace(next),
  });
  return (
    <Form change={signIn} onSubmit={signIn.mutate}>
      <TextField
        label="Email"
        type="email"
        autoComplete="username"
        autoFocus={isMain}
        required
        value={email}
        onValue={setEmail}
        error={fieldError(signIn.error, "email")}
      />
      <PasswordField value={password} onValue={setPassword} error={fieldError(signIn.error, "password")} />
      <FormError error={signIn.error} fields={["email", "password"]} />
      <Button
        type="submit"
        variant={isMain ? "primary" : "secondary"}
        className="mt-2"
        pending={signIn.isPending || signIn.isSuccess}
      >
        Sign in
      </Button>
    </Form>
  );
}

function Footer(): ReactNode {
  if (!useSignUpOffer().data?.open) return "Lost your password? An admin can make you a link to set a new one.";
  return (
    <>
      New here?{" "}
      <Link to="/sign-up" className="link">
        Create an account
      </Link>
    </>
  );
}

export function SignInPage(): ReactNode {
  const search = useSearch({ from: "/sign-in" });
  const next = afterSignIn(search.next, search.organization);
  const named = search.organization ?? lastOrganization();
  const defaultQuery = useDefaultOrganization(named === undefined);
  const organizationId = named ?? defaultQuery.data?.organizationId ?? undefined;
  const offerQuery = useSsoOffer(organizationId);
  const sessionQuery = useSession();
  if (defaultQuery.isLoading || offerQuery.isLoading || sessionQuery.isLoading) return null;

  const [offer, session] = [offerQuery.data, sessionQuery.data];
  if (offer === undefined || organizationId === undefined) {
    return (
      <AuthLayout
        title="Sign in"
        description="Use the email and password of your Patchbay account."
        footer={<Footer />}
      >
        <PasswordForm next={next} isMain />
        <FindSso title="Use single sign-on" />
      </AuthLayout>
    );
  }

  const title = `Sign in to ${offer.name}`;
  const membership = session?.byPassword ? session.organizations.find(({ id }) => id === organizationId) : undefined;
  const sso = <SsoButton start={{ organizationId, next, link: membership !== undefined }} />;
  if (membership !== undefined) {
    const description = `It requires single sign-on. The identity that you use there is linked to ${session?.user.email}.`;
    return (
      <AuthLayout title={title} description={description}>
        {sso}
        {membership.role === "owner" && <LiftRequirement organizationId={organizationId} next={next} />}
      </AuthLayout>
    );
  }
  const password = <PasswordForm next={next} isMain={false} />;
  return (
    <AuthLayout title={title} description="Use the account that your organization gave you." footer={<Footer />}>
      {sso}
      {!offer.required && <OrDivider />}
      {offer.required ? <Disclosure title="Sign in with a password">{password}</Disclosure> : password}
      {search.organization === undefined && <FindSso title="Use another organization's single sign-on" />}
    </AuthLayout>
  );
}
