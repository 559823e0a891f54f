import { ApiError } from "../platform/errors.ts";
import { type KnownProviders, type RuntimeSettings, runtimeProblems } from "./runtime-problems.ts";

/** Why these settings cannot run together, each with its field. None means that they can. */
export function checkRuntime(settings: RuntimeSettings, providers: KnownProviders): ApiError[] {
  return runtimeProblems(settings, providers).map(
    ({ code, field, problem }) => new ApiError(400, code, `${field}: ${problem}`, field),
  );
}
