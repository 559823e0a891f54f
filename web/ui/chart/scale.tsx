import type { ReactNode } from "react";
import { Plot, type PlotProps } from "./plot.tsx";

/** The next round number from `largest` up, whose half is whole too. */
function roundUp(largest: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(largest, 1)));
  const steps = [1, 2, 3, 4, 6, 8, 10].map((step) => step * power);
  return steps.find((top) => top >= largest && top % 2 === 0) ?? largest;
}

export type ScaleProps<Item> = PlotProps<Item> & { format(value: number): string };

/** A plot over a vertical scale that starts at zero. `children` is given the value at its top. */
export function ScaledPlot({
  largest,
  format,
  children,
  ...plot
}: ScaleProps<unknown> & { largest: number; children(top: number): ReactNode }): ReactNode {
  const top = roundUp(largest);
  return (
    <div className="flex gap-2 pt-2">
      <div
        aria-hidden
        className="-mt-2 flex h-44 shrink-0 flex-col justify-between whitespace-nowrap text-right text-muted text-xs/4 tabular-nums"
      >
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{format(value)}</span>
        ))}
      </div>
      <Plot {...plot} className="h-40">
        <div className="absolute inset-x-0 top-0 h-1/2 border-y border-dashed" />
        <div className="absolute inset-x-0 top-full border-line-strong border-t" />
        {children(top)}
      </Plot>
    </div>
  );
}
