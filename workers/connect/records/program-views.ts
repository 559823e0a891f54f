import { keyOrigins, missingIn, type SharedValues } from "../../credentials/index.ts";
import type { Env } from "../../platform/env.ts";
import { findLookalikes } from "../../servers/index.ts";
import type { ProgramView } from "../../servers/schemas.ts";
import type { ServerRow, StartupRow } from "../../servers/tables.ts";

const LOOKS_SECRET = "This seems to hold a secret, and is stored in the clear. Move it into a credential.";

/** What a record shows of its program and its credentials. */
export function presentProgram(env: Env, row: ServerRow, shared: SharedValues, startups: StartupRow[]): ProgramView {
  const { program, source, keys } = row;
  const { command = null, args = [], cwd = null, mounts = [], network = true, python = null } = program ?? {};
  const credentialOrigins = keyOrigins(env, keys, shared);
  const lookalikes = findLookalikes({ ...row, command, args });
  return {
    source: source?.kind === "repo" ? withoutInstallId(source) : source,
    bundleId: row.bundleId,
    bundleEntry: program?.bundleEntry ?? null,
    ...{ command, args, cwd, mounts, network, python },
    envNames: keys.envNames,
    envKeys: keys.envKeys,
    argKeys: keys.argKeys,
    personalKeys: keys.personalKeys,
    credentialOrigins,
    missing: missingIn(credentialOrigins),
    warnings: lookalikes.map(({ field, suggestedKey }) => ({ field, message: LOOKS_SECRET, suggestedKey })),
    starting: startups.some(({ kind }) => kind === "test"),
    reinstall: presentReinstall(row, startups),
  };
}

function presentReinstall({ reinstall }: ServerRow, startups: StartupRow[]): ProgramView["reinstall"] {
  if (reinstall === null) return null;
  const isAbandoned = reinstall.state === "running" && !startups.some(({ id }) => id === reinstall.installId);
  const ending = { state: "failed", error: "It ended when the member who began it was removed." } as const;
  return { ...withoutInstallId(reinstall), ...(isAbandoned && ending) };
}

function withoutInstallId<Revised extends { installId: string }>({
  installId: _,
  ...rest
}: Revised): Omit<Revised, "installId"> {
  return rest;
}
