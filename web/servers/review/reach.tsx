import type { ReactNode } from "react";
import { type Runner, useRunner } from "../../runner/queries.ts";
import { Fact, Facts } from "../../ui/facts.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { entryOf, transportLabels, urlOrCommand } from "../labels.ts";
import type { Server } from "../queries.ts";
import { Answer } from "./answer.tsx";

function workingDirectory({ cwd, source, bundleId }: Server): string {
  if (source?.kind === "repo")
    return `${source.installPath ?? "The nearest manifest's folder"}, in its own copy of the repository`;
  return cwd ?? (bundleId ? "Its unpacked bundle" : "A folder of its own");
}

function summary({ available, confined }: Runner): [answer: string, detail: string] {
  if (!available)
    return ["A process, once there is a runner.", "None answers now, so whether it would be confined is unknown."];
  return confined
    ? [
        "A confined process on the runner.",
        "It sees neither Patchbay's data nor another server's files or environment.",
      ]
    : ["A process on the runner that is not confined.", "It has all the rights of the runner's user."];
}

function ProcessReach({ server, runner }: { server: Server; runner: Runner }): ReactNode {
  const { mounts, network, command, python } = server;
  const entry = entryOf(server);
  const [answer, detail] = summary(runner);
  const isOpen = runner.available && !runner.confined;
  return (
    <>
      <Answer detail={detail}>{answer}</Answer>
      <Facts>
        <Fact label="Runs" code>
          {command === null
            ? `${entry?.endsWith(".py") ? "python" : "node"} ${entry} ${urlOrCommand(server)}`
            : urlOrCommand(server)}
        </Fact>
        <Fact label="Python">
          {command === null &&
            entry?.endsWith(".py") &&
            `An environment of its own, from ${python?.interpreter ?? "python3"} and ${python?.requirementsPath ?? "the nearest requirements"}`}
        </Fact>
        <Fact label="Working directory">{workingDirectory(server)}</Fact>
        <Fact label="Files">
          {isOpen
            ? "All that the runner's user can read or change"
            : `Its own folder${mounts.length > 0 ? ", the granted ones" : ""} and the system's programs`}
        </Fact>
        <Fact label="Granted folders" code>
          {mounts.map(({ path, readOnly }) => `${path} (${readOnly && !isOpen ? "read-only" : "writable"})`).join("\n")}
        </Fact>
        <Fact label="Network">
          {network && "Whatever the runner's machine can reach"}
          {!network &&
            (isOpen
              ? "Switched off. This runner cannot enforce that, so it does not start the server"
              : "None, except while it is installed")}
        </Fact>
      </Facts>
    </>
  );
}

function ProgramReach({ server }: { server: Server }): ReactNode {
  return <QueryView query={useRunner()}>{(runner) => <ProcessReach server={server} runner={runner} />}</QueryView>;
}

export function Reach({ server }: { server: Server }): ReactNode {
  if (server.url === null) return <ProgramReach server={server} />;
  return (
    <>
      <Answer detail="What it can reach there, Patchbay can neither see nor limit.">
        Nothing runs here. It runs at its own address.
      </Answer>
      <Facts>
        <Fact label="URL" code>
          {server.url}
        </Fact>
        <Fact label="Transport">
          {transportLabels[server.type]},{" "}
          {new URL(server.url).protocol === "https:" ? "encrypted with TLS" : "not encrypted"}
        </Fact>
      </Facts>
    </>
  );
}
