import type { ReactNode } from "react";
import { count } from "../../lib/format.ts";
import { Status } from "../../ui/badge.tsx";
import { Rows } from "../../ui/rows.tsx";
import type { Origin } from "../credentials/key-rows.ts";
import type { Server } from "../queries.ts";
import { Answer } from "./answer.tsx";

type Credential = { name: string; use: string; origin: Origin };

const origins: Record<Origin, string> = {
  server: "Entered for this server",
  organization: "The organization's secret",
  deployment: "The deployment's variable",
  member: "Each member's own",
  missing: "Missing",
};

function ofAuth({ auth, personalKeys }: Server): Credential[] {
  const use = "Sent as a bearer token and as X-API-Key";
  if (auth.type === "apiKey") return [{ name: "API key", use, origin: "server" }];
  if (auth.type === "personalKey" && personalKeys.length === 0) return [{ name: "API key", use, origin: "member" }];
  if (auth.type !== "oauth2") return [];
  const scopes =
    auth.scopes.length > 0 ? `the scopes ${auth.scopes.join(", ")}` : "the scopes that the server asks for";
  return [{ name: "OAuth token", use: `With ${scopes}`, origin: "member" }];
}

function credentialsOf(server: Server): Credential[] {
  const { type, envKeys, argKeys } = server;
  const placesOf = (key: string): string =>
    [envKeys.includes(key) && "its environment", argKeys.includes(key) && "its arguments"]
      .filter(Boolean)
      .join(" and ");
  return [
    ...ofAuth(server),
    ...server.credentialOrigins.map(({ key, fullName, origin }) => ({
      name: fullName,
      use: type === "stdio" ? `As ${key}, in ${placesOf(key)}` : `As ${key}, in the headers that refer to it`,
      origin,
    })),
    ...server.headerKeys.map((name): Credential => ({ name, use: "A header of every request", origin: "server" })),
    ...server.envNames.map((name): Credential => ({ name, use: "A variable in its environment", origin: "server" })),
  ];
}

export function CredentialsReview({ server }: { server: Server }): ReactNode {
  const credentials = credentialsOf(server);
  const others =
    server.type === "stdio"
      ? "It is given nothing else of anyone's environment."
      : "It never gets a caller's Patchbay key, or their headers.";
  if (credentials.length === 0) return <Answer detail={others}>None.</Answer>;
  return (
    <>
      <Answer detail={others}>{count(credentials.length, "credential")}.</Answer>
      <Rows label="Credentials" items={credentials}>
        {({ name, use, origin }) => (
          <li key={`${name} ${use}`} className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1 px-3 py-2">
            <div className="min-w-0 flex-1 basis-56">
              <p className="font-medium font-mono text-xs/5">{name}</p>
              <p className="text-muted text-xs/4.5">{use}</p>
            </div>
            {origin === "missing" ? <Status tone="warn">{origins[origin]}</Status> : <p>{origins[origin]}</p>}
          </li>
        )}
      </Rows>
    </>
  );
}
