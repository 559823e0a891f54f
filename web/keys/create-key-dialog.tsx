import { type ReactNode, useEffect, useRef, useState } from "react";
import { useAgents } from "../agents/queries.ts";
import { fieldError } from "../api/errors.ts";
import { Choice, ChoiceGroup } from "../ui/choice.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Dialog, DialogActions, DialogClose } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { SelectField, TextField } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { type Scope, useCreateKey } from "./queries.ts";

const scopeOptions: { scope: Scope; description: string }[] = [
  { scope: "mcp", description: "List and call tools at the MCP endpoints. This is the one for a client." },
  { scope: "manage", description: "Do everything that you can, through the API. Never give it to a model." },
];

const lifetimesInDays = [7, 30, 90, 365];
const millisecondsPerDay = 86_400_000;

function NewKey({ secret }: { secret: string }): ReactNode {
  // The form that had the focus has gone; copying is what comes next.
  const block = useRef<HTMLDivElement>(null);
  useEffect(() => block.current?.querySelector("button")?.focus(), []);
  return (
    <>
      <Notice tone="warn" title="Copy the key now">
        Patchbay keeps only a hash of it, so it cannot be shown again.
      </Notice>
      <div ref={block}>
        <CodeBlock title="API key" text={secret} />
      </div>
      <DialogActions>
        <DialogClose>Done</DialogClose>
      </DialogActions>
    </>
  );
}

function KeyForm(): ReactNode {
  const create = useCreateKey();
  const [name, setName] = useState("");
  const [chosenScopes, setScopes] = useState<Scope[]>(["mcp"]);
  const [days, setDays] = useState("");
  const [agent, setAgent] = useState("");
  const agents = useAgents().data ?? [];
  const scopes: Scope[] = agent ? ["mcp"] : chosenScopes;
  if (create.data) return <NewKey secret={create.data.key} />;

  function submit(): void {
    const expiresAt = days ? new Date(Date.now() + Number(days) * millisecondsPerDay).toISOString() : undefined;
    create.mutate({ name, scopes, expiresAt, agent: agent || undefined });
  }

  return (
    <DialogForm
      action="Create key"
      change={create}
      fields={["name", "agent", "expiresAt"]}
      disabled={scopes.length === 0}
      onSubmit={submit}
    >
      <TextField
        label="Name"
        placeholder="What will use it?"
        required
        value={name}
        onValue={setName}
        error={fieldError(create.error, "name")}
      />
      <SelectField
        label="Agent"
        hint={agent && "On every endpoint, the key has this agent's tools alone. It cannot use the API."}
        value={agent}
        onValue={setAgent}
        error={fieldError(create.error, "agent")}
      >
        <option value="">None: all your tools</option>
        {agents.map((option) => (
          <option key={option.id} value={option.name}>
            {option.displayName} ({option.name})
          </option>
        ))}
      </SelectField>
      <ChoiceGroup label="Scopes" error={scopes.length === 0 ? "Choose at least one scope." : undefined}>
        {scopeOptions.map(({ scope, description }) => (
          <Choice
            key={scope}
            type="checkbox"
            label={scope}
            description={description}
            disabled={agent !== ""}
            checked={scopes.includes(scope)}
            onChange={({ target }) =>
              setScopes(target.checked ? [...scopes, scope] : scopes.filter((other) => other !== scope))
            }
          />
        ))}
      </ChoiceGroup>
      <SelectField label="Expires" value={days} onValue={setDays} error={fieldError(create.error, "expiresAt")}>
        <option value="">Never</option>
        {lifetimesInDays.map((lifetime) => (
          <option key={lifetime} value={lifetime}>
            In {lifetime} days
          </option>
        ))}
      </SelectField>
    </DialogForm>
  );
}

export function CreateKeyDialog({ open, onClose }: { open: boolean; onClose(): void }): ReactNode {
  return (
    <Dialog open={open} onClose={onClose} title="Create an API key">
      <KeyForm />
    </Dialog>
  );
}
