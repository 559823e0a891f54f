export { ENV_FIELD_PREFIX } from "./fields.ts";
export { planKeyChanges } from "./key-changes.ts";
export { heldLease, obtainLease, tokensSent } from "./logins/leases.ts";
export { clientDocumentUrlOf, loginLink, redirectUrlOf } from "./logins/links.ts";
export {
  auditEndedLogins,
  type LoginRef,
  loginsOf,
  newLogin,
  noteMissingScopes,
  noteProblem,
  replaceLogin,
  retireLogins,
  sealPersonalKey,
} from "./logins/logins.ts";
export { noteRefusedKey } from "./logins/notices.ts";
export { type Lease, TokenVault, vaultOf } from "./logins/token-vault.ts";
export { emptyRetiredVaults, tendLogins } from "./logins/upkeep.ts";
export {
  bareKey,
  deploymentValue,
  describeMissing,
  fullKeyName,
  keyOrigins,
  missingIn,
  requireValues,
  type SharedValues,
} from "./mapping.ts";
export { type Attempt, beginAuthorization, claimAttempt, finishAuthorization } from "./oauth/authorization.ts";
export { readChallenge } from "./oauth/challenge.ts";
export { loginFailure } from "./oauth/provider-http.ts";
export { bindClient, clientMetadata, forgetRegistration } from "./oauth/registration.ts";
export { type Credentials, type Opened, openCredentials } from "./opened.ts";
export { sharedValuesOf, storeOrganizationSecret } from "./organization-secrets.ts";
export { NO_SECRETS, planSecretChanges, withoutSecrets } from "./secret-changes.ts";
export { dropSecrets, requestFieldOf, storeSecrets } from "./secrets.ts";
