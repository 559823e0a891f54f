import { type ReactNode, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { Form, FormError } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useUpdateServer } from "../mutations.ts";
import type { Server } from "../queries.ts";
import { credentialsChange, type KeyValue, storedValue } from "./key-rows.ts";
import { KeyValueField } from "./key-value-field.tsx";

function FillIn({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const [values, setValues] = useState(new Map<string, KeyValue>());
  const gaps = server.credentialOrigins.filter(({ origin }) => origin === "missing");
  const change = credentialsChange(server, [...values]);
  return (
    <Form
      aria-label="Missing credentials"
      className="mt-3 max-w-xl gap-y-3"
      onSubmit={() => update.mutate(change, { onSuccess: () => setValues(new Map()) })}
    >
      {gaps.map(({ key, fullName, origin }) => (
        <KeyValueField
          key={key}
          keyName={key}
          label={fullName}
          origin={origin}
          value={values.get(key) ?? storedValue(origin)}
          onChange={(value) => setValues(new Map(values).set(key, value))}
          error={update.error}
        />
      ))}
      <FormError error={update.error} fields={["credentials"]} />
      <Button type="submit" className="self-start" disabled={!change.credentials} pending={update.isPending}>
        Save and test
      </Button>
    </Form>
  );
}

/** Shows nothing while every declared key has a value. */
export function MissingCredentials({ server }: { server: Server }): ReactNode {
  const { missing, canManage } = server;
  if (missing.length === 0) return null;
  return (
    <Notice tone="warn" title={missing.length === 1 ? "A credential is missing" : "Credentials are missing"}>
      <p>
        The server cannot be used without <code className="text-xs">{missing.join(", ")}</code>.
        {!canManage && " Ask an admin to enter what is missing."}
      </p>
      {canManage && <FillIn server={server} />}
    </Notice>
  );
}
