// biome-ignore-all lint/suspicious/noArrayIndexKey: a column has no identity but its place
import type { ReactNode } from "react";
import { cx } from "../../lib/cx.ts";
import { type Fill, fills } from "./legend.tsx";
import { Plot, type PlotProps } from "./plot.tsx";
import { ScaledPlot, type ScaleProps } from "./scale.tsx";

/** A state for each column. */
export function Strip(props: PlotProps<{ fill: Fill }>): ReactNode {
  return (
    <Plot {...props} className="h-9 max-sm:h-11">
      <div className="flex h-full">
        {props.slots.map(({ fill }, index) => (
          <div key={index} className={cx("mx-px flex-1 rounded-xs sm:mx-0.5 sm:rounded-sm", fills[fill])} />
        ))}
      </div>
    </Plot>
  );
}

type Marked = { isOutage?: boolean };

/** No wider than a bar, or a server's first few checks would paint half the chart. */
function Outages({ slots }: { slots: Marked[] }): ReactNode {
  return (
    <div className="absolute inset-0 flex">
      {slots.map(({ isOutage }, index) => (
        <div key={index} className="flex-1">
          {isOutage && <div className={cx("mx-auto h-full max-w-8", fills.outage)} />}
        </div>
      ))}
    </div>
  );
}

/** `parts` are stacked from the bottom. The smallest still shows, so that one error among thousands does. */
export function BarChart(props: ScaleProps<Marked & { parts: { fill: Fill; value: number }[] }>): ReactNode {
  const totals = props.slots.map(({ parts }) => parts.reduce((sum, { value }) => sum + value, 0));
  return (
    <ScaledPlot {...props} largest={Math.max(0, ...totals)}>
      {(top) => (
        <>
          <Outages slots={props.slots} />
          <div className="absolute inset-0 flex">
            {props.slots.map(({ parts }, index) => (
              <div key={index} className="flex flex-1 flex-col-reverse items-center">
                {parts
                  .filter(({ value }) => value > 0)
                  .map(({ fill, value }) => (
                    <div
                      key={fill}
                      style={{ height: `${(value / top) * 100}%` }}
                      className={cx("min-h-0.5 w-7/10 max-w-8 last:rounded-t-xs", fills[fill])}
                    />
                  ))}
              </div>
            ))}
          </div>
        </>
      )}
    </ScaledPlot>
  );
}

/** The line breaks where a value is null. Every value has a dot, or one between two gaps would not show. */
export function LineChart(props: ScaleProps<Marked & { value: number | null }>): ReactNode {
  const values = props.slots.map(({ value }) => value);
  function path(top: number, joined: boolean): string {
    const steps = values.map((value, index) => {
      if (value === null) return "";
      const continues = joined && typeof values[index - 1] === "number";
      return `${continues ? "L" : "M"}${index + 0.5} ${100 - (value / top) * 100}h0`;
    });
    return steps.join("");
  }
  return (
    <ScaledPlot {...props} largest={Math.max(...values.map((value) => value ?? 0))}>
      {(top) => (
        <>
          <Outages slots={props.slots} />
          <svg
            aria-hidden
            viewBox={`0 0 ${values.length} 100`}
            preserveAspectRatio="none"
            strokeLinecap="round"
            strokeLinejoin="round"
            className="absolute inset-0 size-full overflow-visible fill-none stroke-chart"
          >
            <path d={path(top, true)} strokeWidth={2} vectorEffect="non-scaling-stroke" />
            <path d={path(top, false)} strokeWidth={6} vectorEffect="non-scaling-stroke" />
          </svg>
        </>
      )}
    </ScaledPlot>
  );
}
