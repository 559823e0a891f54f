import type { ReactNode } from "react";
import { ExternalLink } from "../../ui/external-link.tsx";
import { Fact, Facts } from "../../ui/facts.tsx";
import { Notice } from "../../ui/notice.tsx";
import { urlOrCommand } from "../labels.ts";
import type { Server } from "../queries.ts";
import type { Method, Preset } from "./queries.ts";

/** What a preset connects to: as its method says, or as a stored record has it. */
export function PresetFacts({ preset, target }: { preset?: Preset; target: Method | Server }): ReactNode {
  const isProgram = target.type === "stdio";
  return (
    <>
      <Facts>
        <Fact label="Type">
          {isProgram ? "A process on the runner, over stdio" : "A remote server, over Streamable HTTP"}
        </Fact>
        <Fact label={isProgram ? "Command" : "URL"} code>
          {urlOrCommand(target)}
        </Fact>
        <Fact label="Documentation">{preset && <ExternalLink href={preset.docsUrl} />}</Fact>
      </Facts>
      {preset?.caveat && <Notice>{preset.caveat}</Notice>}
    </>
  );
}
