import { type ReactNode, useEffect, useRef } from "react";
import { CodeBlock } from "../../ui/code-block.tsx";
import { DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { WebhookWithSecret } from "./queries.ts";

/** It belongs in a dialog. */
export function NewSecret({ webhook: { secret, format } }: { webhook: WebhookWithSecret }): ReactNode {
  // What had the focus has gone; copying is what comes next.
  const block = useRef<HTMLDivElement>(null);
  useEffect(() => block.current?.querySelector("button")?.focus(), []);
  return (
    <>
      {format === "slack" ? (
        <Notice>Slack does not need the signing secret. If your receiver does, copy it now.</Notice>
      ) : (
        <Notice tone="warn" title="Copy the secret now">
          Your receiver verifies deliveries with it, and it is not shown again.
        </Notice>
      )}
      <div ref={block}>
        <CodeBlock title="Signing secret" text={secret} />
      </div>
      <DialogActions>
        <DialogClose>Done</DialogClose>
      </DialogActions>
    </>
  );
}
