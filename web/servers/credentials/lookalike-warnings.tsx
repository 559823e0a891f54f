import { LockKeyhole } from "lucide-react";
import type { ReactNode } from "react";
import { findLookalikes, type Lookalike } from "../../../workers/servers/secret-lookalikes.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { useUpdateServer } from "../mutations.ts";
import type { Server } from "../queries.ts";
import { moveStored } from "./move-secret.ts";

const MOVE = "Move into a credential";

function placeOf(field: string): string {
  return field.startsWith("args.") ? `Argument ${Number(field.slice("args.".length)) + 1}` : `The ${field}`;
}

type Props = {
  fields: Parameters<typeof findLookalikes>[0];
  action?: string;
  pending?: boolean;
  /** Follows the warning. */
  advice?: string;
  onMove?(found: Lookalike): void;
};

export function LookalikeWarnings({ fields, action = MOVE, pending, advice, onMove }: Props): ReactNode {
  return findLookalikes(fields).map((found) => (
    <Notice
      key={`${found.field} ${found.value}`}
      tone="warn"
      title={`${placeOf(found.field)} seems to hold a secret`}
      action={
        onMove && (
          <Button icon={LockKeyhole} pending={pending} onClick={() => onMove(found)}>
            {action}
          </Button>
        )
      }
    >
      It is not sealed, so the server's owner and every admin can read it.{" "}
      {onMove && action === MOVE && `As the credential ${found.suggestedKey}, only the server gets it. `}
      {advice}
    </Notice>
  ));
}

export function moveLabel({ source }: Server): string {
  return source?.kind === "preset" ? "Remove it" : MOVE;
}

export function StoredLookalikes({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  if (server.warnings.length === 0) return null;
  const { name, ...changeable } = server;
  const endsLogins =
    server.personalKeys.length > 0 && server.warnings.some(({ field }) => /^(?:args|command)/.test(field));
  function move(found: Lookalike): void {
    // Not through `mutate`, whose callbacks are dropped once this warning has gone.
    update.mutateAsync(moveStored(server, found)).then(() => toast("The secret is no longer shown"), toastError);
  }
  return (
    <>
      <LookalikeWarnings fields={{ name }} advice="A name never changes, so add the server again under another." />
      <LookalikeWarnings
        fields={changeable}
        advice={`If others have seen it, replace it at its issuer too.${endsLogins ? " Moving it logs every member out." : ""}`}
        action={moveLabel(server)}
        pending={update.isPending}
        onMove={server.canManage ? move : undefined}
      />
    </>
  );
}
