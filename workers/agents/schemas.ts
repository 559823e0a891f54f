export * from "./agent-schemas.ts";
export * from "./team-schemas.ts";
