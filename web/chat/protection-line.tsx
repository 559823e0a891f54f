import { Globe, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { displayName } from "../servers/labels.ts";
import type { Chat, Reach } from "./queries.ts";

type Props = Pick<Chat, "networkTools"> & { reach: Reach | undefined; turn: Chat["runningTurn"] | undefined };

const MOST_NAMED = 2;

function externalsOf({ servers, networkAgents }: Reach, networkTools: boolean): string {
  const names = servers.filter(({ isOn, protection }) => isOn && protection === "external").map(displayName);
  if (networkTools && networkAgents.length > 0) names.push("agents' network tools");
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** It claims nothing until it knows. */
export function ProtectionLine({ reach, networkTools, turn }: Props): ReactNode {
  const isSecure = reach?.protection === "secure" && turn?.protection !== "external";
  const Icon = isSecure ? ShieldCheck : Globe;
  return (
    <p role="status" className={`min-h-5 text-balance text-center text-xs/5 ${isSecure ? "text-good" : "text-warn"}`}>
      {reach && (
        <>
          <Icon className="mr-1.5 inline size-3.5 align-[-0.1875rem]" />
          {isSecure
            ? "This chat is secure: it uses no external server."
            : `This chat uses external services (${externalsOf(reach, networkTools) || "until this answer ends"}). Handle sensitive information with care.`}
        </>
      )}
    </p>
  );
}
