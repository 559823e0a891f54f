import { randomBytes, randomUUID } from "node:crypto";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { SignJWT } from "jose";
import { request } from "undici";
import { freePort } from "../../cli/launcher/ports.ts";
import { headersFor, textOf } from "../load.ts";
import { type Backend, type Peer, type Site, stdioCommandLine } from "./peer.ts";
import { openStreamable } from "./sessions.ts";

const ADMIN = "admin@example.com";

const SETTINGS = {
  ENVIRONMENT: "production",
  PLATFORM_ADMIN_EMAIL: ADMIN,
  LOG_LEVEL: "ERROR",
  DISABLE_ACCESS_LOG: "true",
  CACHE_TYPE: "memory",
  // Without sessions it shakes hands with the upstream again for each call.
  USE_STATEFUL_SESSIONS: "true",
  // Its defaults allow 100 calls a minute, and look for a Redis.
  RATE_LIMITING_ENABLED: "false",
  RATE_LIMITING_REDIS_ENABLED: "false",
  TOOL_RATE_LIMIT: "1000000000",
  TOOL_CONCURRENT_LIMIT: "1000",
  // On loopback, compression only costs time.
  COMPRESSION_ENABLED: "false",
  SSRF_ALLOW_LOCALHOST: "true",
  // All that could contact another host.
  MCPGATEWAY_CATALOG_ENABLED: "false",
  MCPGATEWAY_CATALOG_AUTO_HEALTH_CHECK: "false",
  MCPGATEWAY_A2A_ENABLED: "false",
  LLMCHAT_ENABLED: "false",
  OTEL_ENABLE_OBSERVABILITY: "false",
  PLUGINS_ENABLED: "false",
};

const SECRETS = [
  "JWT_SECRET_KEY",
  "AUTH_ENCRYPTION_SECRET",
  "BASIC_AUTH_PASSWORD",
  "PLATFORM_ADMIN_PASSWORD",
  "DEFAULT_USER_PASSWORD",
] as const;

function adminToken(secret: string): Promise<string> {
  return new SignJWT({ username: ADMIN, teams: null, is_admin: true, user: { email: ADMIN, is_admin: true } })
    .setProtectedHeader({ alg: "HS256" })
    .setSubject(ADMIN)
    .setIssuer("mcpgateway")
    .setAudience("mcpgateway-api")
    .setJti(randomUUID())
    .setIssuedAt()
    .setExpirationTime("1h")
    .sign(Buffer.from(secret));
}

/** The gateway reaches a stdio server through its own bridge. */
async function startBridge(python: string, site: Site, backend: Backend, env: Record<string, string>): Promise<string> {
  const port = await freePort();
  const flags = ["--expose-streamable-http", "--host", "127.0.0.1", "--port", String(port), "--logLevel", "error"];
  await site.serve(port, python, ["-m", "mcpgateway.translate", "--stdio", stdioCommandLine(backend), ...flags], env);
  return `http://127.0.0.1:${port}/mcp`;
}

export const contextForge: Peer = {
  label: "ContextForge",
  package: { registry: "pypi", name: "mcp-contextforge-gateway", version: "1.0.7.post20260921" },
  async start(installedIn, site, backend) {
    const python = join(installedIn, "bin/python");
    const secrets = Object.fromEntries(SECRETS.map((name) => [name, `Aa1!${randomBytes(32).toString("base64url")}`]));
    const env = { ...SETTINGS, ...secrets, DATABASE_URL: `sqlite:///${join(site.home, "mcp.db")}` };
    const upstreamUrl = backend.url ?? (await startBridge(python, site, backend, env));
    // The bridge matches answers by id alone, and so mixes up those of two sessions. A session lives in one worker.
    const sharesSession = backend.url === undefined;
    const workers = sharesSession ? 1 : availableParallelism();

    const port = await freePort();
    const gunicorn = ["-m", "gunicorn", "--worker-class", "uvicorn.workers.UvicornWorker", "--workers", `${workers}`];
    const flags = ["--bind", `127.0.0.1:${port}`, "--preload", "--keep-alive", "600", "--timeout", "600"];
    await site.serve(port, python, [...gunicorn, ...flags, "--log-level", "error", "mcpgateway.main:app"], env);

    const origin = `http://127.0.0.1:${port}`;
    const endpoint = { url: `${origin}/mcp/`, key: await adminToken(secrets.JWT_SECRET_KEY ?? "") };
    const body = JSON.stringify({ name: "bench", url: upstreamUrl, transport: "STREAMABLEHTTP" });
    await textOf(await request(`${origin}/gateways`, { method: "POST", headers: headersFor(endpoint), body }));
    const openSession = (): ReturnType<typeof openStreamable> =>
      openStreamable(endpoint, sharesSession ? undefined : 1);
    return { endpoint, tool: "bench-echo", openSession, sharesSession };
  },
};
