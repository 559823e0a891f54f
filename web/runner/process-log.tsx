import { type ReactNode, useLayoutEffect, useRef } from "react";
import { cx } from "../lib/cx.ts";
import type { Process } from "./queries.ts";

const clock = new Intl.DateTimeFormat("en", { timeStyle: "medium", hourCycle: "h23" });

type Props = { label: string; lines: Process["log"]; className: string };

/** A program's output, as text and nothing else. It follows new lines, unless the reader has scrolled up. */
export function ProcessLog({ label, lines, className }: Props): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  });

  return (
    <div
      ref={box}
      role="log"
      aria-label={label}
      // An install prints too much to be read aloud. Its step is announced instead.
      aria-live="off"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        follows.current = scrollTop + clientHeight >= scrollHeight - 8;
      }}
      className={cx(
        "overflow-y-auto rounded-b-lg bg-sunken px-3 py-2 font-mono text-xs/5 -outline-offset-2",
        className,
      )}
    >
      {lines.map(({ at, source, text }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line has no identity but its place
        <p key={index} className="flex gap-3">
          <time dateTime={at} className="shrink-0 text-muted max-sm:hidden">
            {clock.format(new Date(at))}
          </time>
          <span className="w-[7ch] shrink-0 text-muted">{source}</span>
          <span className="min-w-0 whitespace-pre-wrap">{text}</span>
        </p>
      ))}
    </div>
  );
}
