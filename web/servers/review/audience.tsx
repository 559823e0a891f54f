import type { ReactNode } from "react";
import { count } from "../../lib/format.ts";
import { type Member, useMembers } from "../../organization/queries.ts";
import { Fact, Facts } from "../../ui/facts.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import type { Server } from "../queries.ts";
import { Answer } from "./answer.tsx";

const NAMED = 20;

function Users({ server, members }: { server: Server; members: Member[] }): ReactNode {
  const { sharing, ownerId } = server;
  const users = members.filter(
    ({ id }) => sharing === "organization" || id === ownerId || (sharing !== "private" && sharing.includes(id)),
  );
  const names = users.slice(0, NAMED).map(({ name }) => name);
  const some = users.length > 1 ? `Its owner and ${count(users.length - 1, "chosen member")}.` : "Only its owner.";
  const through = server.login ? "Each needs a login of their own first." : "None of them needs a login of their own.";
  return (
    <>
      <Answer detail={server.enabled ? through : "While it is disabled, nobody can call it."}>
        {sharing === "organization" ? `Everyone in the organization: ${count(users.length, "member")}.` : some}
      </Answer>
      <Facts>
        <Fact label="Can call it">
          {names.join(", ")}
          {users.length > NAMED && ` and ${users.length - NAMED} more`}, with any of their clients and MCP keys
        </Fact>
        <Fact label="Can change it">{server.type === "stdio" ? "Admins" : `Admins, and ${server.ownerName}`}</Fact>
      </Facts>
    </>
  );
}

export function Audience({ server }: { server: Server }): ReactNode {
  return <QueryView query={useMembers()}>{(members) => <Users server={server} members={members} />}</QueryView>;
}
