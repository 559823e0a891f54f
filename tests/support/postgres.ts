// A real PostgreSQL on loopback, with a data folder of its own.
import { execFile, execFileSync } from "node:child_process";
import { chownSync, globSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import which from "which";
import { freePort } from "../../cli/launcher/ports.ts";

export type Postgres = {
  /** A superuser's, so that nothing but the server under test stands in the way of a write. */
  connectionString: string;
  password: string;
  /** Runs SQL with psql, and returns its rows as lines. */
  query(sql: string): Promise<string>;
  stop(): Promise<void>;
};

const run = promisify(execFile);

/** Debian keeps the server's programs off the PATH. */
function findPrograms(): string {
  const initdb = globSync("/usr/lib/postgresql/*/bin/initdb").sort().at(-1) ?? which.sync("initdb", { nothrow: true });
  if (!initdb) throw new Error("PostgreSQL's initdb was not found. Install PostgreSQL, or put it on the PATH.");
  return dirname(initdb);
}

/** PostgreSQL refuses to run as root. */
function ordinaryUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

export async function startPostgres(): Promise<Postgres> {
  const programs = findPrograms();
  const user = ordinaryUser();
  const folder = mkdtempSync(join(tmpdir(), "patchbay-postgres-"));
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, HOME: folder, LC_ALL: "C" } };
  const password = `pw-${crypto.randomUUID()}`;
  const port = await freePort();
  const connectionString = `postgres://tester:${password}@127.0.0.1:${port}/postgres`;

  writeFileSync(join(folder, "password"), password, { mode: 0o644 });
  const setup = ["--username=tester", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-sync"];
  await run(join(programs, "initdb"), [...setup, "data"], options);

  const control = join(programs, "pg_ctl");
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off`;
  await run(control, ["start", "--pgdata=data", "--log=log", "--wait", "-o", settings], options);
  function stop(): void {
    process.off("exit", stop);
    execFileSync(control, ["stop", "--pgdata=data", "--mode=immediate", "--silent"], options);
    rmSync(folder, { recursive: true, force: true });
  }
  process.on("exit", stop);

  return {
    connectionString,
    password,
    async query(sql) {
      const flags = ["--no-psqlrc", "--tuples-only", "--no-align", "--command", sql, connectionString];
      return (await run(join(programs, "psql"), flags, options)).stdout.trim();
    },
    stop: async () => stop(),
  };
}
