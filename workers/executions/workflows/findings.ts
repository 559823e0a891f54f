/** Something wrong with a definition, and the field that it is about. Only an error keeps it from being saved. */
export type Finding = { severity: "error" | "warning"; path: (string | number)[]; message: string; line?: number };

export function error(path: Finding["path"], message: string): Finding {
  return { severity: "error", path, message };
}

export function warning(path: Finding["path"], message: string): Finding {
  return { severity: "warning", path, message };
}

export function isError({ severity }: Finding): boolean {
  return severity === "error";
}

export function sentenceOf({ path, message, line }: Finding): string {
  const field = path.join(".").slice(0, 200);
  return `${line === undefined ? "" : `Line ${line}: `}${field && `${field}: `}${message}`.toWellFormed();
}
