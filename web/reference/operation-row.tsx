import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { cx } from "../lib/cx.ts";
import { Badge } from "../ui/badge.tsx";
import type { Operation } from "./openapi.ts";
import { Prose } from "./prose.tsx";
import { PropertyList, SchemaView } from "./schema-view.tsx";

const methodColours: Record<string, string> = { GET: "text-good", POST: "text-accent", DELETE: "text-bad" };

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <h3 className="font-semibold">{title}</h3>
      {children}
    </div>
  );
}

function Responses({ responses, root }: { responses: Operation["responses"]; root: unknown }): ReactNode {
  return responses.map(({ status, description, schema }, index) => {
    const succeeded = status.startsWith("2");
    // Errors share one shape, which is shown once, after the last of them.
    const next = responses.slice(index + 1).find((each) => each.schema !== undefined);
    const repeated = JSON.stringify(schema) === JSON.stringify(next?.schema);
    return (
      <div key={status} className="flex flex-col gap-2">
        <div className="flex gap-2">
          <Badge tone={succeeded ? "good" : "neutral"}>{status}</Badge>
          <Prose text={description} />
        </div>
        {!repeated && <SchemaView schema={schema} root={root} />}
      </div>
    );
  });
}

export function OperationRow({ operation, root }: { operation: Operation; root: unknown }): ReactNode {
  const { id, method, path, summary, description, parameters, body, responses } = operation;
  const [linked] = useState(location.hash === `#${id}`);
  const [open, setOpen] = useState(linked);
  const row = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (linked) row.current?.scrollIntoView();
  }, [linked]);

  return (
    <details ref={row} id={id} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="flex min-h-11 list-none items-center gap-3 px-4 py-2 -outline-offset-2 hover:bg-sunken">
        <span className={cx("w-12 shrink-0 font-mono font-semibold text-xs", methodColours[method] ?? "text-warn")}>
          {method}
        </span>
        <span className="grid min-w-0 flex-1 grid-cols-1 gap-x-4 md:grid-cols-[20rem_minmax(0,1fr)]">
          <code>{path}</code>
          <span className="text-muted">{summary}</span>
        </span>
        <ChevronRight className={cx("text-muted", open && "rotate-90")} />
      </summary>
      {open && (
        <div className="flex flex-col gap-4 border-t bg-sunken p-4">
          <Prose text={description} className="max-w-3xl" />
          <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-2">
            <Part title="Request">
              {parameters.length > 0 && <PropertyList properties={parameters} root={root} />}
              <SchemaView schema={body} root={root} />
              {parameters.length === 0 && !body && <p className="text-muted">No parameters and no body.</p>}
            </Part>
            <Part title="Responses">
              <Responses responses={responses} root={root} />
            </Part>
          </div>
          <a href={`#${id}`} className="link self-start text-xs">
            Link to this route
          </a>
        </div>
      )}
    </details>
  );
}
