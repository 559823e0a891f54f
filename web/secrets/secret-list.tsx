import { Trash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { UsedBy } from "../servers/used-by.tsx";
import { Status, type Tone } from "../ui/badge.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Dependents } from "../ui/dependents.tsx";
import { Fact } from "../ui/facts.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Rows } from "../ui/rows.tsx";
import { toast } from "../ui/toast.tsx";
import { deleteSecret, type Secret } from "./queries.ts";

const grid = "gap-x-4 lg:grid lg:grid-cols-[minmax(0,1fr)_13rem_10.5rem_7.5rem]";

const origins: Record<Secret["origin"], { tone: Tone; label: string }> = {
  organization: { tone: "good", label: "Set" },
  deployment: { tone: "neutral", label: "Deployment's variable" },
  missing: { tone: "warn", label: "Missing" },
};

function DeleteButton({ secret: { name, enteredByName, usedBy } }: { secret: Secret }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={Trash} label={`Delete ${name}`} onClick={() => setOpen(true)} />
      <ConfirmDialog
        open={open}
        onClose={() => setOpen(false)}
        title={`Delete ${name}?`}
        action="Delete secret"
        facts={
          <>
            <Fact label="Entered by">{enteredByName ?? "A former member"}</Fact>
            <Dependents label="Servers that use it" names={usedBy.map((server) => server.name)} />
          </>
        }
        onConfirm={() => deleteSecret(name).then(() => toast(`Deleted ${name}`))}
      >
        {usedBy.length > 0 && "Unless the deployment has a variable of this name, its servers stop working. "}
        Its value cannot be recovered.
      </ConfirmDialog>
    </>
  );
}

function SecretRow({ secret, onSet }: { secret: Secret; onSet(): void }): ReactNode {
  const { name, origin, enteredAt, enteredByName, usedBy } = secret;
  const action = origin === "organization" ? "Replace" : "Set";
  return (
    <li className={`${grid} flex min-h-15 flex-wrap items-center gap-y-2 px-4 py-2.5`}>
      <div className="min-w-0 max-lg:w-full">
        <p className="font-medium font-mono">{name}</p>
        {enteredAt && (
          <p className="text-muted text-xs/4.5">
            Entered <RelativeTime value={enteredAt} /> by {enteredByName ?? "a former member"}
          </p>
        )}
      </div>
      <UsedBy servers={usedBy} />
      <p className="max-lg:flex-1">
        <Status tone={origins[origin].tone}>{origins[origin].label}</Status>
      </p>
      <div className="flex justify-end gap-1">
        <Button aria-label={`${action} ${name}`} onClick={onSet}>
          {action}
        </Button>
        {origin === "organization" && <DeleteButton secret={secret} />}
      </div>
    </li>
  );
}

export function SecretList({ secrets, onSet }: { secrets: Secret[]; onSet(key: string): void }): ReactNode {
  return (
    <Rows label="Secrets" items={secrets} columns={{ grid, titles: ["Secret", "Used by", "Value"] }}>
      {(secret) => <SecretRow key={secret.key} secret={secret} onSet={() => onSet(secret.key)} />}
    </Rows>
  );
}
