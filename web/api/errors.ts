type Details = { code?: string; field?: string; missing?: string[] };

/** A request that failed. Status 0 means that no answer came. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string | undefined;
  readonly field: string | undefined;
  /** The full names of the credentials that have no value. */
  readonly missing: string[];

  constructor(message: string, status: number, { code, field, missing = [] }: Details = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.field = field;
    this.missing = missing;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof ApiError && codes.includes(error.code ?? "");
}

export function missingIn(error: unknown): string[] {
  return error instanceof ApiError ? error.missing : [];
}

/** Nobody is signed in, or not in the way that opens this organization. */
export function needsSignIn(error: unknown): boolean {
  return hasStatus(error, 401) || hasCode(error, "sso_required", "sign_in_required");
}

/** The error as a sentence to stand under a field, if it is about that field or a part of it. */
export function fieldError(error: unknown, field: string): string | undefined {
  if (!(error instanceof ApiError) || !`${error.field}.`.startsWith(`${field}.`)) return undefined;
  if (!error.message.startsWith(`${error.field}: `)) return error.message;
  const problem = error.message.slice(`${error.field}: `.length);
  const part = error.field?.slice(field.length + 1).replace(/^\d+$/, "");
  const lacksSubject = /^(?:must|is|was|has|never|carries|holds|refers|names|cannot) /.test(problem);
  return lacksSubject ? `${part || "This"} ${problem}` : problem.charAt(0).toUpperCase() + problem.slice(1);
}
