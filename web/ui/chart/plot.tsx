import { type PointerEvent, type ReactNode, useState } from "react";
import { cx } from "../../lib/cx.ts";

/** One of a chart's equally wide columns, in words. */
type Slot = { title: string; details: string[]; tick: string };

export type PlotProps<Item> = {
  label: string;
  /** What the whole chart shows, for those who cannot see it. */
  summary: string;
  slots: (Slot & Item)[];
};

function Details({ slot, share }: { slot: Slot; share: number }): ReactNode {
  return (
    <div
      role="tooltip"
      aria-hidden
      // Moved back by the same share of its own width, it never leaves the chart.
      style={{ left: `${share * 100}%`, translate: `${share * -100}%` }}
      className="pointer-events-none absolute bottom-full z-1 mb-1.5 w-max max-w-full rounded-md border bg-raised px-2.5 py-1.5 text-xs/4.5 shadow-lg"
    >
      <p className="font-medium">{slot.title}</p>
      {slot.details.map((detail) => (
        <p key={detail} className="text-muted tabular-nums">
          {detail}
        </p>
      ))}
    </div>
  );
}

/** The first, the middle and the last column's. Those at the ends are centred only as far as there is room. */
function Ticks({ slots }: { slots: Slot[] }): ReactNode {
  const column = 100 / slots.length;
  const middle = Math.floor(slots.length / 2);
  const end = { minWidth: `${column}%` };
  return (
    <div aria-hidden className="relative mt-2 flex justify-between text-center text-muted text-xs tabular-nums">
      <span style={end}>{slots[0]?.tick}</span>
      {slots.length > 4 && (
        <span style={{ left: `${(middle + 0.5) * column}%` }} className="absolute -translate-x-1/2">
          {slots[middle]?.tick}
        </span>
      )}
      {slots.length > 1 && <span style={end}>{slots.at(-1)?.tick}</span>}
    </div>
  );
}

/** The frame of every chart. It shows a column's details under the pointer, a finger or the arrow keys. */
export function Plot({
  label,
  summary,
  slots,
  className,
  children,
}: PlotProps<unknown> & { className: string; children: ReactNode }): ReactNode {
  const last = slots.length - 1;
  const [chosen, setChosen] = useState<number>();
  const index = Math.min(chosen ?? last, last);
  const slot = slots[index];

  function point({ clientX, currentTarget }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    setChosen(Math.max(0, Math.floor(((clientX - left) / width) * slots.length)));
  }

  return (
    <div className="min-w-0 flex-1">
      <div className={cx("relative rounded-xs outline-accent outline-offset-4 has-focus-visible:outline-2", className)}>
        <div role="img" aria-label={summary} className="absolute inset-0">
          {children}
        </div>
        {chosen !== undefined && slot && (
          <>
            <div
              style={{ left: `${(index / slots.length) * 100}%`, width: `${100 / slots.length}%` }}
              className="absolute inset-y-0 rounded-xs bg-ink/10"
            />
            <Details slot={slot} share={(index + 0.5) / slots.length} />
          </>
        )}
        {/* A slider is one tab stop, and screen readers speak each of its steps. */}
        <input
          type="range"
          aria-label={label}
          aria-valuetext={slot && [slot.title, ...slot.details].join(". ")}
          max={last}
          value={index}
          onChange={({ target }) => setChosen(target.valueAsNumber)}
          onFocus={() => setChosen(index)}
          onBlur={() => setChosen(undefined)}
          onKeyDown={({ key }) => key === "Escape" && setChosen(undefined)}
          className="sr-only"
        />
        <div
          // A finger's details stay after it is lifted, until the focus moves on.
          onPointerUp={({ pointerType, currentTarget }) =>
            pointerType === "mouse" || currentTarget.parentElement?.querySelector("input")?.focus()
          }
          onMouseDownCapture={(event) => event.preventDefault()}
          onPointerDown={point}
          onPointerMove={point}
          onPointerLeave={({ pointerType }) => pointerType === "mouse" && setChosen(undefined)}
          onPointerCancel={() => setChosen(undefined)}
          className="absolute inset-0 touch-pan-y"
        />
      </div>
      <Ticks slots={slots} />
    </div>
  );
}
