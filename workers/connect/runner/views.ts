import { isAdmin, type Member } from "../../accounts/index.ts";
import { loginsOf } from "../../credentials/index.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { credentialPrefix } from "../../platform/prefix.ts";
import {
  askRunner,
  type ProcessReport,
  RunnerError,
  type RunnerStatus,
  runnerPublicKey,
  SHARED_INSTANCE,
} from "../../runner/index.ts";
import { canManage, visibleServer } from "../../servers/index.ts";
import type { ProcessView, RunnerView } from "../schemas.ts";

const PATIENCE_MS = 35_000;
const ASLEEP: ProcessReport = {
  state: "stopped",
  step: null,
  since: null,
  openCalls: 0,
  processCount: 0,
  install: null,
  log: [],
};

export async function viewRunner(env: Env, member: Member): Promise<RunnerView> {
  const settings = { credentialPrefix: credentialPrefix(env), publicKey: runnerPublicKey(env.AUTH_SECRET) };
  try {
    const status = await askRunner<RunnerStatus>(env, member, "/status", { signal: AbortSignal.timeout(PATIENCE_MS) });
    return {
      ...settings,
      runsCommands: false,
      ...status,
      available: true,
      problem: null,
      confined: status.confinementProblem === null,
    };
  } catch (error) {
    if (!(error instanceof RunnerError)) throw error;
    const unknown = { confined: false, confinementProblem: null, keepsFiles: false, readsLocalFolders: false };
    return { ...settings, ...unknown, runsCommands: false, available: false, problem: error.message };
  }
}

/** A log may hold what people asked for, so the shared one is for admins, and a member's own for that member. */
export async function viewProcess(env: Env, member: Member, id: string): Promise<ProcessView> {
  const { row } = await visibleServer(env, member, id);
  if (row.type !== "stdio") throw new ApiError(400, "not_stdio", "Only a stdio server has a process.");
  const [login] = await loginsOf(env, member, id);
  const query = `instance=${login?.id ?? SHARED_INSTANCE}&trial=${isAdmin(member)}`;
  const report = await askRunner<ProcessReport>(env, member, `/servers/${id}?${query}`, { wake: false }).catch(
    (error) => {
      if (error instanceof RunnerError && error.code === "runner_asleep") return ASLEEP;
      throw error;
    },
  );
  if (canManage(member, row)) return report;
  return { ...report, log: login ? report.log.filter(({ source }) => source !== "install") : [] };
}
