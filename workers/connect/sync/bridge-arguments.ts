/** Whether these are Node's arguments for `patchbay connect`, from a checkout or from the package. */
export function startsBridge([script, command]: unknown[]): boolean {
  return /(?:^|[/\\])patchbay\.[jt]s$/.test(String(script)) && command === "connect";
}
