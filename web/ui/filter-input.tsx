import { Search } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { cx } from "../lib/cx.ts";
import { Kbd } from "./kbd.tsx";

type Props = { label: string; value: string | undefined; onChange(value: string): void; className?: string };

/** A filter inside a form must not submit it. */
export function ignoreEnter(event: Pick<KeyboardEvent, "key" | "preventDefault">): void {
  if (event.key === "Enter") event.preventDefault();
}

/** A filter whose value lives in the address. The "/" key reaches it. */
export function FilterInput({ label, value = "", onChange, className = "w-full sm:w-72" }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  // The address follows a moment later, which would move the caret if it were the only copy.
  const [typed, setTyped] = useState<string>();

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const holder = event.target instanceof Element && event.target.closest("input, textarea, select, [role=dialog]");
      const busy = holder && holder !== input.current?.closest("[role=dialog]");
      if (event.key !== "/" || event.metaKey || event.ctrlKey || busy) return;
      event.preventDefault();
      input.current?.focus();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <div className={cx("relative flex items-center", className)}>
      <Search className="pointer-events-none absolute left-2.5 size-3.5 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={typed ?? value}
        onChange={(event) => {
          setTyped(event.target.value);
          onChange(event.target.value);
        }}
        onKeyDown={ignoreEnter}
        onBlur={() => setTyped(undefined)}
        className="control pl-8"
      />
      {!(typed ?? value) && <Kbd className="pointer-events-none absolute right-1.5">/</Kbd>}
    </div>
  );
}
