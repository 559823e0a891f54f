import type { ReactNode } from "react";
import { Notice } from "../../ui/notice.tsx";
import type { Server } from "../queries.ts";

export function LogsOutNotice({ server, isCertain = true }: { server: Server; isCertain?: boolean }): ReactNode {
  return (
    <Notice tone="warn" title={`Saving ${isCertain ? "logs" : "may log"} every member out`}>
      {server.type === "stdio"
        ? "A member's own credentials only go to the program that they were entered for."
        : "A login is only used with the server and the provider that it was made for."}
    </Notice>
  );
}
