import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../../accounts/queries.ts";
import { compactNumber, count, timeSpan } from "../../lib/format.ts";
import { dollars, elapsed } from "../labels.ts";
import { type Execution, hasEnded } from "../queries.ts";
import { useNow } from "./use-now.ts";

function Figure({ label, detail, children }: { label: string; detail: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0 flex-1 basis-36 bg-page px-4 py-2.5 max-sm:px-3">
      <dt className="text-muted text-xs/5">{label}</dt>
      <dd className="font-semibold text-base tabular-nums tracking-tight">{children}</dd>
      <dd className="text-muted text-xs/5">{detail}</dd>
    </div>
  );
}

function Duration({ execution }: { execution: Execution }): ReactNode {
  const now = useNow(!hasEnded(execution));
  const { durationMs, startedAt } = execution;
  return durationMs === null ? timeSpan(Math.max(0, now - Date.parse(startedAt)) / 1000) : elapsed(durationMs);
}

function Context({ tokens, window }: NonNullable<Execution["context"]>): ReactNode {
  const share = `${Math.min(100, Math.ceil((tokens / window) * 100))}%`;
  return (
    <Figure label="Context" detail={`${compactNumber(tokens)} of ${compactNumber(window)} tokens`}>
      <span className="flex items-center gap-3">
        {share}
        <span className="h-1.5 max-w-28 flex-1 overflow-hidden rounded-full bg-hover">
          <span className="block h-full bg-chart" style={{ width: share }} />
        </span>
      </span>
    </Figure>
  );
}

export function Figures({ execution }: { execution: Execution }): ReactNode {
  const { cost, tokenUsage, context, steps, limits, parentExecutionId } = execution;
  const { inputTokens, outputTokens } = tokenUsage;
  const ofCost = parentExecutionId === null ? "Estimated, in all" : "Estimated, without children";
  const noPrice = (
    <Link to="/o/$organizationId/settings/models" params={useOrganizationParams()} className="link">
      A model has no price
    </Link>
  );
  return (
    <dl className="flex flex-wrap gap-px overflow-hidden rounded-lg border bg-line">
      <Figure label="Duration" detail={steps && limits ? `${steps} of ${count(limits.steps, "step")}` : undefined}>
        <Duration execution={execution} />
      </Figure>
      <Figure label="Cost" detail={cost.estimated === null ? noPrice : ofCost}>
        {dollars(cost.estimated)}
      </Figure>
      <Figure label="Tokens" detail={`${compactNumber(inputTokens)} in, ${compactNumber(outputTokens)} out`}>
        {(inputTokens + outputTokens).toLocaleString("en")}
      </Figure>
      {context && <Context {...context} />}
    </dl>
  );
}
