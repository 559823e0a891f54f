import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { ssoProviders } from "../../accounts/tables.ts";
import {
  loginAttempts,
  logins,
  organizationSecrets,
  registrations,
  retiredLogins,
  serverSecrets,
} from "../../credentials/tables.ts";
import { webhookSecrets } from "../../notifications/tables.ts";
import type { SealContext } from "../../platform/sealing.ts";
import { providers } from "../../providers/tables.ts";
import { repositories } from "../../repositories/tables.ts";

export type SealedColumn = [column: SQLiteColumn, purpose: SealContext["purpose"]];

/** Every column of sealed values. One that is missing here would be lost with the old key. */
export const SEALED_COLUMNS: SealedColumn[] = [
  [serverSecrets.sealed, "server-secret"],
  // After the servers' secrets, since a login that ends copies one here.
  [retiredLogins.sealedClientSecret, "server-secret"],
  [registrations.sealedClient, "server-secret"],
  [organizationSecrets.sealed, "organization-secret"],
  [logins.sealedKey, "login"],
  [loginAttempts.sealed, "login"],
  [ssoProviders.sealedClientSecret, "sso"],
  [webhookSecrets.sealed, "webhook"],
  [providers.sealedKey, "provider-key"],
  [repositories.sealedToken, "repository-token"],
];
