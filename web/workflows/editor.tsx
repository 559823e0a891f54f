import { type ReactNode, useRef, useState } from "react";
import { cx } from "../lib/cx.ts";
import { count } from "../lib/format.ts";
import { Badge, Status } from "../ui/badge.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Graph, type Mark } from "./graph.tsx";
import { useValidation, type Validation } from "./queries.ts";

function Findings({ validation, onLine }: { validation: Validation; onLine(line: number): void }): ReactNode {
  const { valid, errors, findings } = validation;
  return (
    <section aria-label="Validation" className="panel divide-y overflow-hidden">
      <p role="status" className="px-3 py-2 font-medium">
        <Status tone={valid ? "good" : "bad"}>{valid ? "Valid" : count(errors.length, "error")}</Status>
      </p>
      {findings.length > 0 && (
        <div className="max-h-56 divide-y overflow-y-auto">
          {findings.map(({ severity, path, message, line = 1 }) => (
            <button
              key={`${path.join(".")} ${message}`}
              type="button"
              className="flex w-full items-start gap-2 px-3 py-2 text-left -outline-offset-2 hover:bg-hover max-sm:min-h-11"
              onClick={() => onLine(line)}
            >
              <Badge tone={severity === "error" ? "bad" : "warn"}>
                {severity === "error" ? "Error" : "Warning"}, line {line}
              </Badge>
              <span className="min-w-0">
                {path.length > 0 && <span className="font-mono text-xs">{path.join(".")}: </span>}
                {message}
              </span>
            </button>
          ))}
        </div>
      )}
    </section>
  );
}

type Props = { text: string; onText(text: string): void; readOnly?: boolean };

/** The text, with what is wrong in it and its graph beside it. */
export function Editor({ text, onText, readOnly }: Props): ReactNode {
  const validation = useValidation(text);
  const { parsed, findings = [] } = validation.data ?? {};
  // While the text cannot be read, the last graph stays.
  const [drawn, setDrawn] = useState(parsed);
  if (parsed !== undefined && parsed !== drawn) setDrawn(parsed);
  const area = useRef<HTMLTextAreaElement>(null);
  const numbers = useRef<HTMLDivElement>(null);
  const lines = text.split(/\r\n?|\n/);
  const errors = findings.filter(({ severity }) => severity === "error");

  function select(line: number): void {
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    area.current?.focus({ preventScroll: true });
    area.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    numbers.current?.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  function markOf(name: string): Mark | undefined {
    const isFaulty = errors.some(({ path }) => path[0] === "nodes" && path[1] === name);
    return isFaulty ? { tone: "bad", label: "Has an error" } : undefined;
  }

  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,4fr)_minmax(0,3fr)]">
      <div className="grid max-h-[75vh] auto-rows-max grid-cols-[auto_minmax(0,1fr)] overflow-y-auto rounded-lg border border-line-strong bg-raised font-mono text-xs/5 outline-accent focus-within:outline-2 max-sm:text-base/6">
        <div ref={numbers} aria-hidden className="select-none border-r bg-sunken py-2 text-right text-muted">
          {lines
            .map((_, index) => index + 1)
            .map((line) => (
              <div
                key={line}
                className={cx("px-2", errors.some((each) => each.line === line) && "bg-bad-soft font-bold text-bad")}
              >
                {line}
              </div>
            ))}
        </div>
        <textarea
          ref={area}
          aria-label="YAML or JSON"
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          readOnly={readOnly}
          rows={Math.max(lines.length + 1, 20)}
          value={text}
          onChange={(event) => onText(event.target.value)}
          className="w-full resize-none overflow-y-hidden px-3 py-2 outline-none"
        />
      </div>
      <div className="flex min-w-0 flex-col gap-4">
        <QueryView query={validation}>{(data) => <Findings validation={data} onLine={select} />}</QueryView>
        {drawn && <Graph definition={drawn} markOf={markOf} />}
      </div>
    </div>
  );
}
