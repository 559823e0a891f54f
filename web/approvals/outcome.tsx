import { type ReactNode, useEffect, useRef, useState } from "react";
import { hasCode } from "../api/errors.ts";
import { buttonClass } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { ApprovalLink } from "./approval-row.tsx";
import { approversOf, stateOf } from "./labels.ts";
import { type Approval, useApprovals, type useDecide } from "./queries.ts";

function Consequence({ approval }: { approval: Approval }): ReactNode {
  const { status, usedAt, reason, decidedByName, expiresAt, executionId } = approval;
  if (status === "denied") return reason ? <>The tool did not run. The reason: “{reason}”</> : "The tool did not run.";
  if (status === "expired") {
    if (executionId) return "Its execution no longer waits for it, and the tool did not run.";
    const cause = decidedByName
      ? `${decidedByName} approved it, but the call was not repeated in time`
      : "Nobody decided in time";
    return `${cause}, and the tool did not run. Repeating the call asks again.`;
  }
  if (executionId && !usedAt) return "Its execution goes on by itself, and makes the call.";
  return usedAt ? (
    <>
      The call went to the server <RelativeTime value={usedAt} />.
    </>
  ) : (
    <>
      The call has not run yet. If the model has stopped waiting, tell it to repeat the call. This approval expires{" "}
      <RelativeTime value={expiresAt} />.
    </>
  );
}

function NextLink({ after }: { after: string }): ReactNode {
  const next = useApprovals("pending").data?.findLast(({ id, canDecide }) => canDecide && id !== after);
  return (
    next && (
      <ApprovalLink id={next.id} className={`${buttonClass()} max-sm:w-full`}>
        Review the next call
      </ApprovalLink>
    )
  );
}

type Props = { approval: Approval; decide: ReturnType<typeof useDecide> };

/** Where an approval stands, unless it waits for this member. */
export function Outcome({ approval, decide }: Props): ReactNode {
  const { id, status, canDecide, decidedByName, decidedAt } = approval;
  const [couldDecide] = useState(canDecide);
  const isSettledNow = couldDecide && !canDecide;
  // The buttons have gone, and on a phone they were far below this.
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isSettledNow) return;
    notice.current?.focus({ preventScroll: true });
    scrollTo({ top: 0 });
  }, [isSettledNow]);
  if (canDecide) return null;

  const { label, tone } = stateOf(approval);
  const isDecided = status === "approved" || status === "denied";
  const wasTooLate = hasCode(decide.error, "already_decided");
  const wasElsewhere = wasTooLate || (isSettledNow && decide.isIdle);
  return (
    <div ref={notice} tabIndex={-1} className="outline-none">
      {status === "pending" ? (
        <Notice tone={tone} title={`Waits for ${approversOf(approval)}`}>
          Only this server's approvers can decide, and they have been told.
        </Notice>
      ) : (
        <Notice tone={wasTooLate ? "warn" : tone} title={label} action={<NextLink after={id} />}>
          {isDecided && decidedAt && (
            <p>
              {decidedByName} {status} it <RelativeTime value={decidedAt} />
              {wasElsewhere && ", in another tab or client"}.{" "}
              {wasTooLate && <strong>That came first, so your answer here did not count.</strong>}
              {decide.isSuccess && decide.variables.answer === "always" && "You will not be asked for this tool again."}
            </p>
          )}
          <p>
            <Consequence approval={approval} />
          </p>
        </Notice>
      )}
    </div>
  );
}
