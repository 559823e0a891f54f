/** A plain link to the API could not name the organization, which goes in a header. */
export function saveAs(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(content);
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Saves `content` under the name that the API gave. */
export function saveAsNamedBy({ headers }: { headers: Headers }, content: Blob): void {
  saveAs(headers.get("content-disposition")?.split('"')[1] ?? "patchbay", content);
}

export function saveJson(answer: { headers: Headers }, value: unknown): void {
  saveAsNamedBy(answer, new Blob([`${JSON.stringify(value, null, 2)}\n`], { type: "application/json" }));
}
