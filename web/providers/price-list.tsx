import { Pencil, Trash, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAgents } from "../agents/queries.ts";
import { useIsAdmin } from "../organization/roles.tsx";
import { ActionMenu } from "../ui/action-menu.tsx";
import { Badge } from "../ui/badge.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { DependentsAmong } from "../ui/dependents.tsx";
import { Rows } from "../ui/rows.tsx";
import { deletePrice, type Price } from "./queries.ts";

export const FIGURES = [
  ["input", "Input"],
  ["output", "Output"],
  ["cacheRead", "Cache read"],
  ["cacheWrite", "Cache write"],
  ["contextTokens", "Context window"],
] as const;

export type Figure = (typeof FIGURES)[number][0];

const grid = "gap-x-4 lg:grid lg:grid-cols-[minmax(0,1fr)_repeat(4,5.5rem)_7rem_2rem]";
const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumFractionDigits: 6 });

function textOf(price: Price, figure: Figure): string {
  if (figure === "contextTokens") return price.contextTokens?.toLocaleString("en") ?? "Default";
  const amount = price[figure] ?? price.input;
  return amount === null ? "Unknown" : dollars.format(amount);
}

function PricedAgents({ model }: { model: string }): ReactNode {
  return <DependentsAmong label="Agents that use it" among={useAgents()} where={(agent) => agent.model === model} />;
}

function PriceRow({ price, onEdit }: { price: Price; onEdit(): void }): ReactNode {
  const { model, origin } = price;
  const isAdmin = useIsAdmin();
  const [isRemoving, setRemoving] = useState(false);
  const remove = (): void => setRemoving(true);
  const isAdded = origin === "added";
  const actions = [
    { label: "Edit", icon: Pencil, offered: isAdmin, run: onEdit },
    { label: "Use the shipped prices", icon: Undo2, offered: isAdmin && origin === "changed", run: remove },
    { label: "Delete", icon: Trash, offered: isAdmin && isAdded, run: remove },
  ];
  return (
    <li className={`${grid} relative flex min-h-12 flex-wrap items-center gap-y-1 px-4 py-2`}>
      <p className="flex min-w-0 flex-wrap items-center gap-x-2 max-lg:min-h-9 max-lg:w-full max-lg:pr-10">
        <span className="min-w-0 font-medium font-mono">{model}</span>
        {origin !== "shipped" && <Badge>{origin === "added" ? "Added" : "Changed"}</Badge>}
      </p>
      {FIGURES.map(([figure, label]) => (
        <p key={figure} className="tabular-nums">
          <span className="text-muted lg:sr-only">{label} </span>
          {textOf(price, figure)}
        </p>
      ))}
      <div className="top-1.5 right-2 max-lg:absolute">
        <ActionMenu label={`Actions for ${model}`} actions={actions} />
      </div>
      <ConfirmDialog
        open={isRemoving}
        onClose={() => setRemoving(false)}
        title={`Delete your prices of ${model}?`}
        action="Delete prices"
        facts={<PricedAgents model={model} />}
        onConfirm={() => deletePrice(model)}
      >
        {isAdded
          ? "Its executions will show no cost, and no limit of cost can stop them."
          : "The prices that ship with Patchbay take their place."}
      </ConfirmDialog>
    </li>
  );
}

export function PriceList({ prices, onEdit }: { prices: Price[]; onEdit(model: string): void }): ReactNode {
  return (
    <Rows label="Prices" items={prices} columns={{ grid, titles: ["Model", ...FIGURES.map(([, label]) => label)] }}>
      {(price) => <PriceRow key={price.model} price={price} onEdit={() => onEdit(price.model)} />}
    </Rows>
  );
}
