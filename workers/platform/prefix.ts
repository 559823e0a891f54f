/** What precedes a key in the name of an organization's secret, or of a deployment's variable. */
export function credentialPrefix(settings: { CREDENTIAL_PREFIX?: string }): string {
  return settings.CREDENTIAL_PREFIX || "ALLEN_";
}
