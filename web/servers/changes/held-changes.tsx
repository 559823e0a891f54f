import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { hasStatus } from "../../api/errors.ts";
import { count } from "../../lib/format.ts";
import { Button } from "../../ui/button.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { LoadMore } from "../../ui/load-more.tsx";
import { Notice } from "../../ui/notice.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { toast } from "../../ui/toast.tsx";
import type { Server } from "../queries.ts";
import { ChangeRow } from "./change-row.tsx";
import { type Acceptance, acceptChanges, useChanges } from "./queries.ts";

/** Fixed when the question is put, so that a change which arrives meanwhile is not accepted unseen. */
type Offer = { newestId: string; total: number; unseen: number };

function Refusal({ error }: { error: Error }): ReactNode {
  const isStale = hasStatus(error, 409);
  return (
    <Notice tone={isStale ? "warn" : "bad"} title="Nothing was accepted">
      {error.message} {isStale && "The list has been reloaded."}
    </Notice>
  );
}

export function HeldChanges({ server }: { server: Server }): ReactNode {
  const query = useChanges(server.id, "held");
  const [offer, setOffer] = useState<Offer>();
  const [isAsking, setAsking] = useState(false);
  const accept = useMutation({
    mutationFn: (acceptance: Acceptance) => acceptChanges(server.id, acceptance),
    onSuccess: (_, { withEarlier }) => toast(withEarlier ? "Changes accepted" : "Change accepted"),
  });

  function askForAll(): void {
    const [newest, ...earlier] = query.data ?? [];
    if (!newest) return;
    const shown = earlier.length + 1;
    const total = query.hasNextPage ? Math.max(server.heldToolCount, shown + 1) : shown;
    setOffer({ newestId: newest.id, total, unseen: total - shown });
    setAsking(true);
  }

  /** The dialog closes on a refusal too: its offer is out of date, and the reason stands above the new list. */
  async function acceptAll(): Promise<void> {
    if (offer) await accept.mutateAsync({ id: offer.newestId, withEarlier: true }).catch(() => undefined);
  }

  return (
    <>
      {accept.error && (
        // It may be far above the button that was pressed.
        <div key={accept.submittedAt} ref={bringIntoView}>
          <Refusal error={accept.error} />
        </div>
      )}
      <QueryView query={query} skeleton={server.heldToolCount > 0 ? undefined : null}>
        {(changes) =>
          changes.length > 0 && (
            <section className="mb-3 flex flex-col gap-3">
              <div className="flex flex-wrap items-center justify-between gap-3">
                <div className="flex-1 basis-64">
                  <h2 className="font-semibold text-md">Waiting for review</h2>
                  <p className="text-muted">
                    No client sees or calls these tools until you accept them. A model follows what a description says.
                  </p>
                </div>
                {changes.length > 1 && <Button onClick={askForAll}>Accept all</Button>}
              </div>
              <ul aria-label="Held changes" className="panel divide-y">
                {changes.map((change) => (
                  <ChangeRow
                    key={change.id}
                    change={change}
                    startsOpen
                    action={
                      <Button
                        aria-label={`Accept ${change.toolName}`}
                        pending={accept.isPending && accept.variables.id === change.id}
                        onClick={() => accept.mutate({ id: change.id })}
                      >
                        Accept
                      </Button>
                    }
                  />
                ))}
              </ul>
              <LoadMore query={query}>Show more held changes</LoadMore>
            </section>
          )
        }
      </QueryView>
      {offer && (
        <ConfirmDialog
          open={isAsking}
          onClose={() => setAsking(false)}
          title={`Accept all ${count(offer.total, "change")}?`}
          action={`Accept ${count(offer.total, "change")}`}
          variant="primary"
          onConfirm={acceptAll}
        >
          Their tools are offered to clients at once, as they now read.
          {offer.unseen > 0 && ` That includes ${count(offer.unseen, "change")} that this page has not shown yet.`}
        </ConfirmDialog>
      )}
    </>
  );
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
