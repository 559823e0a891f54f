/** Saves `content` under the name that the API gave. A plain link could not name the organization, which goes in a header. */
export function saveAsNamedBy({ headers }: { headers: Headers }, content: Blob): void {
  const link = document.createElement("a");
  link.download = headers.get("content-disposition")?.split('"')[1] ?? "patchbay";
  link.href = URL.createObjectURL(content);
  link.click();
  URL.revokeObjectURL(link.href);
}

export function saveJson(answer: { headers: Headers }, value: unknown): void {
  saveAsNamedBy(answer, new Blob([`${JSON.stringify(value, null, 2)}\n`], { type: "application/json" }));
}
