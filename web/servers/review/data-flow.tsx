import type { ReactNode } from "react";
import { limits } from "../../../workers/platform/limits.ts";
import { type Runner, useRunner } from "../../runner/queries.ts";
import { QueryView } from "../../ui/query-view.tsx";
import type { Server } from "../queries.ts";
import { Answer } from "./answer.tsx";

const TO_CLIENTS = "Results go to the calling client, and from there to its model's provider.";
const FOR_APPROVAL = `The arguments of a call that needs approval are kept for its caller and approvers, for ${limits.approvalHistorySeconds / 86_400} days, and the approvers' inboxes keep their beginning for ${limits.notificationSeconds / 86_400}.`;
const LOOPBACK = /^(?:localhost|127\.[\d.]+|\[::1])$/;

function ProgramFlow({ server }: { server: Server }): ReactNode {
  if (!server.network) {
    return <Answer detail={TO_CLIENTS}>Not through this server: its process runs only without a network.</Answer>;
  }
  return (
    <Answer detail={`It has a network, and Patchbay does not see where it connects. ${TO_CLIENTS}`}>
      It may. The process can send on whatever it is given.
    </Answer>
  );
}

function WithRunner({ children }: { children(runner: Runner): ReactNode }): ReactNode {
  return <QueryView query={useRunner()}>{children}</QueryView>;
}

export function DataFlow({ server }: { server: Server }): ReactNode {
  if (server.url === null) return <ProgramFlow server={server} />;
  const { host, hostname } = new URL(server.url);
  const marking =
    server.protection === "secure" ? "marked secure: trusted with your data" : "marked external: run by someone else";
  const detail = `Every call's arguments go to ${host}, which is ${marking}. ${TO_CLIENTS}`;
  if (LOOPBACK.test(hostname))
    return <Answer detail={detail}>Only if the server sends it on. It is on Patchbay's own machine.</Answer>;
  return (
    <Answer detail={detail}>
      {server.source ? "Yes, to the vendor." : "Yes, unless your organization runs that host."}
    </Answer>
  );
}

export function Retention({ server }: { server: Server }): ReactNode {
  const answer = server.logPayloads
    ? "Yes. Patchbay's activity log keeps both."
    : "Patchbay's activity log keeps neither.";
  const logged = server.logPayloads
    ? "The caller and admins can read them until the entry expires. Known secrets are masked."
    : "It says who called which tool, when, and how that went.";
  const kept = `${logged} ${FOR_APPROVAL}`;
  if (server.type !== "stdio")
    return <Answer detail={`${kept} What the server keeps is up to whoever runs it.`}>{answer}</Answer>;
  const log = "What the process printed lately is held in the runner's memory, and may repeat them.";
  return (
    <WithRunner>
      {({ available, keepsFiles }) => {
        const lasting = keepsFiles
          ? ", which last until the server is deleted"
          : ", which are lost when the runner stops";
        return (
          <Answer detail={`${kept} ${log} It may also write files of its own${available ? lasting : ""}.`}>
            {answer}
          </Answer>
        );
      }}
    </WithRunner>
  );
}
