import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { count, duration } from "../lib/format.ts";
import type { Server } from "../servers/queries.ts";
import { Status, type Tone } from "../ui/badge.tsx";
import { IconButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { ProcessLog } from "./process-log.tsx";
import { type Process, useProcess } from "./queries.ts";

const states: Record<Process["state"], { tone: Tone; label: string; meaning?: string }> = {
  stopped: { tone: "neutral", label: "Stopped", meaning: "It starts with the next call, and stops again when idle." },
  installing: { tone: "neutral", label: "Installing" },
  starting: { tone: "neutral", label: "Starting" },
  running: { tone: "good", label: "Running" },
  backing_off: {
    tone: "bad",
    label: "Crashed",
    meaning: "A call starts it again after a pause, and a test does so at once.",
  },
};

function State({ server, process }: { server: Server; process: Process }): ReactNode {
  const { state, step, since, processCount, install } = process;
  const { tone, label, meaning } = states[state];
  return (
    <Facts>
      <Fact label={server.login ? "Your process" : "State"}>
        <span className="flex flex-wrap gap-x-3">
          <Status tone={tone}>{label}</Status>
          <span className="text-muted">{step ?? (server.enabled && meaning)}</span>
        </span>
      </Fact>
      <Fact label="Since">{since && <RelativeTime value={since} />}</Fact>
      <Fact label="All members">{server.login && `${count(processCount, "instance")} running`}</Fact>
      <Fact label="Commit" code>
        {server.source?.kind === "repo" && server.source.commit}
      </Fact>
      <Fact label="Installed">
        {install && (
          <>
            <RelativeTime value={install.installedAt} />, in {duration(install.durationMs)}
            {install.tool !== "none" && `, with ${install.tool}`}
          </>
        )}
      </Fact>
      <Fact label="Packages" code>
        {install?.packages.join("\n")}
      </Fact>
    </Facts>
  );
}

export function ProcessTab({ server }: { server: Server }): ReactNode {
  const query = useProcess(server);
  const maySee = server.canManage || server.login?.state === "signed_in";
  return (
    <QueryView query={query}>
      {(process) => (
        <>
          <State server={server} process={process} />
          <section className="panel">
            <div className="flex min-h-9 items-center border-b pr-0.5 pl-3">
              <h2 className="flex-1 text-muted text-xs">Recent output, with secrets masked</h2>
              <IconButton icon={RefreshCw} label="Refresh" onClick={() => query.refetch()} />
              <CopyButton text={process.log.map(({ text }) => text).join("\n")} label="Copy log" />
            </div>
            {process.log.length > 0 ? (
              <ProcessLog label="Log" lines={process.log} className="max-h-120" />
            ) : (
              <p className="px-3 py-6 text-center text-muted">
                {maySee
                  ? "It has printed nothing since the runner started."
                  : "Only admins see the log of a shared process, since it may hold what others asked for."}
              </p>
            )}
          </section>
        </>
      )}
    </QueryView>
  );
}
