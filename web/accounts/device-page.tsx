import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { api, organizationHeader, unwrap } from "../api/client.ts";
import { fieldError } from "../api/errors.ts";
import { Button } from "../ui/button.tsx";
import { SelectField, TextField } from "../ui/field.tsx";
import { Form, FormError } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { AuthLayout } from "./auth-layout.tsx";
import { lastOrganization } from "./last-organization.ts";
import { type Session, useSession } from "./queries.ts";

const deviceLogins = api["device-logins"];
type Asked = { userCode: string; name: string };

function CodeForm({ onFound }: { onFound(asked: Asked): void }): ReactNode {
  const [userCode, setUserCode] = useState("");
  const find = useMutation({
    mutationFn: () => unwrap(deviceLogins.describe.$post({ json: { userCode } })),
    onSuccess: ({ name }) => onFound({ userCode, name }),
  });
  return (
    <Form change={find} onSubmit={find.mutate}>
      <TextField
        label="Code"
        required
        autoFocus
        autoComplete="off"
        autoCapitalize="characters"
        placeholder="XXXX-XXXX"
        value={userCode}
        onValue={setUserCode}
        error={fieldError(find.error, "userCode")}
      />
      <FormError error={find.error} fields={["userCode"]} />
      <Button type="submit" variant="primary" className="mt-2" pending={find.isPending}>
        Continue
      </Button>
    </Form>
  );
}

type DecisionProps = { asked: Asked; session: Session; onAnswered(allowed: boolean): void };

function Decision({ asked, session: { organizations }, onAnswered }: DecisionProps): ReactNode {
  const opened = organizations.filter(({ needsSso, isSuspended }) => !needsSso && !isSuspended);
  const [name, setName] = useState(asked.name);
  const [chosen, choose] = useState(
    (opened.find(({ id }) => id === lastOrganization()) ?? opened[0] ?? organizations[0])?.id,
  );
  const organization = organizations.find(({ id }) => id === chosen);
  const answer = useMutation({
    mutationFn: (allow: boolean) => {
      const json = { userCode: asked.userCode, allow, name: allow ? name : undefined };
      return unwrap(deviceLogins.answer.$post({ json }, { headers: organizationHeader(allow ? chosen : undefined) }));
    },
    onSuccess: (_, allow) => onAnswered(allow),
  });
  return (
    <Form change={answer} onSubmit={() => answer.mutate(true)}>
      <TextField label="Key name" required value={name} onValue={setName} error={fieldError(answer.error, "name")} />
      <SelectField label="Organization" value={chosen ?? ""} onValue={choose}>
        {organizations.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      {organization?.needsSso ? (
        <Notice>
          {organization.name} requires single sign-on.{" "}
          <Link to="/sign-in" search={{ organization: organization.id, next: "/device" }} className="link">
            Sign in through it
          </Link>
        </Notice>
      ) : (
        <Notice tone="warn" title="Is this your own terminal?">
          If someone sent you the code, deny it: they would get your access.
        </Notice>
      )}
      <FormError error={answer.error} fields={["name"]} />
      <div className="mt-2 grid grid-cols-2 gap-2">
        <Button disabled={answer.isPending} onClick={() => answer.mutate(false)}>
          Deny
        </Button>
        <Button
          type="submit"
          variant="primary"
          disabled={organization?.needsSso}
          pending={answer.isPending && answer.variables}
        >
          Allow
        </Button>
      </div>
    </Form>
  );
}

export function DevicePage(): ReactNode {
  const session = useSession().data;
  const [asked, setAsked] = useState<Asked>();
  const [allowed, setAllowed] = useState<boolean>();
  const footer = session && `Signed in as ${session.user.email}`;
  if (allowed !== undefined) {
    const outcome = allowed ? "Go back to your terminal. You can revoke its key under API keys." : "No key was made.";
    return <AuthLayout title={allowed ? "Login allowed" : "Login denied"} description={outcome} footer={footer} />;
  }
  if (asked === undefined || !session) {
    return (
      <AuthLayout title="Log in from a terminal" description="Type the code that your terminal shows." footer={footer}>
        <CodeForm onFound={setAsked} />
      </AuthLayout>
    );
  }
  return (
    <AuthLayout
      title="Give this terminal a key?"
      description="It will be able to call your tools and change settings as you, until you revoke the key."
      footer={footer}
    >
      <Decision asked={asked} session={session} onAnswered={setAllowed} />
    </AuthLayout>
  );
}
