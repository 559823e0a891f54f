import type { ReactNode } from "react";
import { count } from "../../lib/format.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { PickList } from "../../ui/pick-list.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { type Server, type Tool, useCatalog } from "../queries.ts";
import { whyNoTools } from "../tool-list.tsx";
import { NOTHING_CONFIRMED } from "./rules.ts";

const DESCRIPTION_LENGTH = 120;

type Props = { server: Server; value: string[]; onValue(value: string[]): void };

function describe({ readOnly, description }: Tool): string {
  const start = description.length > DESCRIPTION_LENGTH ? `${description.slice(0, DESCRIPTION_LENGTH)}…` : description;
  return `${readOnly ? "Claims to only read." : "May change data."} ${start}`;
}

function Picker({ server, tools, value, onValue }: Props & { tools: Tool[] }): ReactNode {
  if (tools.length === 0) return <p className="text-muted">{whyNoTools(server)} You can confirm them then.</p>;
  // A server may list one name twice.
  const distinct = [...new Map(tools.map((tool) => [tool.name, tool])).values()];
  const options = distinct
    .toSorted((a, b) => Number(b.readOnly) - Number(a.readOnly))
    .map((tool) => ({ id: tool.name, label: tool.name, description: describe(tool) }));
  const claimed = distinct.filter(({ readOnly }) => readOnly).map(({ name }) => name);
  return (
    <>
      <PickList label="Read-only tools" find="Find a tool" options={options} value={value} onValue={onValue} />
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <p className="flex-1 basis-56 text-muted text-xs/4.5">
          What a server says of its tools is only a suggestion. A tool runs without asking once you have confirmed it.
        </p>
        {claimed.length > 0 && (
          <Button
            disabled={claimed.every((name) => value.includes(name))}
            onClick={() => onValue([...new Set([...value, ...claimed])])}
          >
            Choose {count(claimed.length, "suggested tool")}
          </Button>
        )}
      </div>
      {value.length === 0 && <Notice tone="warn">{NOTHING_CONFIRMED}</Notice>}
    </>
  );
}

/** The tools that run without approval when only writes ask. */
export function ReadOnlyPicker(props: Props): ReactNode {
  return <QueryView query={useCatalog(props.server)}>{({ tools }) => <Picker {...props} tools={tools} />}</QueryView>;
}
