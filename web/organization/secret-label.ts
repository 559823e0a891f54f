const labels: Record<string, string> = {
  apiKey: "API key",
  clientSecret: "Client secret",
  signingSecret: "Webhook's signing secret",
  url: "Webhook's URL",
  token: "Repository token",
  value: "Organization's secret",
};

/** Puts the API's name for a secret's field into words. */
export function secretLabel(field: string): string {
  return (
    labels[field] ??
    field
      .replace(/^header:/, "Header ")
      .replace(/^credential:/, "Credential ")
      .replace(/^env:/, "Variable ")
  );
}
