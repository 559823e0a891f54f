// The names under which a server's secrets are stored.
export const API_KEY_FIELD = "apiKey";
export const CLIENT_SECRET_FIELD = "clientSecret";
export const HEADER_FIELD_PREFIX = "header:";
export const CREDENTIAL_FIELD_PREFIX = "credential:";
export const ENV_FIELD_PREFIX = "env:";
