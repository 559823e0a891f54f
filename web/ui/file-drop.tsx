import { FileUp } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { cx } from "../lib/cx.ts";
import { Button } from "./button.tsx";

type Props = { hint: string; accept?: string; pending?: boolean; onFile(file: File): void; children?: ReactNode };

/** Takes a file that is dropped on it or on its children, or chosen with its button. */
export function FileDrop({ hint, accept, pending, onFile, children }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [isOver, setOver] = useState(false);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the button does the same for a keyboard
    <div
      className="flex flex-col gap-3"
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        const [file] = event.dataTransfer.files;
        setOver(false);
        if (file === undefined) return;
        event.preventDefault();
        onFile(file);
      }}
    >
      {children}
      <div
        className={cx(
          "flex flex-wrap items-center gap-3 rounded-lg border border-dashed p-3",
          isOver ? "border-accent bg-accent-soft" : "border-line-strong",
        )}
      >
        <Button icon={FileUp} pending={pending} onClick={() => input.current?.click()}>
          Choose a file
        </Button>
        <p className="flex-1 basis-48 text-muted">{hint}</p>
      </div>
      <input
        ref={input}
        hidden
        type="file"
        accept={accept}
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) onFile(file);
          // So that the same file can be chosen again once it is mended.
          target.value = "";
        }}
      />
    </div>
  );
}
