import { execSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { Pool } from "undici";
import { frame } from "../tests/support/rpc.ts";
import { startUpstream } from "./upstream.ts";

const up = await startUpstream("modern", 5);
const script = `
import { AsyncLocalStorage } from "node:async_hooks";
const als = new AsyncLocalStorage();
async function work(request, env, f) {
  const body = JSON.parse(await request.text());
  let signal, t;
  if (f.c || f.s) { const c = new AbortController(); if (f.s) signal = c.signal; }
  if (f.l) request.signal.addEventListener("abort", () => {});
  if (f.t) t = setTimeout(() => {}, 250);
  if (f.u) { crypto.randomUUID(); crypto.randomUUID(); }
  if (f.g) for (const h of ["origin","authorization","content-type","content-encoding","content-length","mcp-protocol-version","mcp-method","mcp-name","accept","traceparent","baggage"]) request.headers.get(h);
  const headers = {"content-type":"application/json",accept:"application/json, text/event-stream","mcp-method":"tools/call","mcp-name":"echo","mcp-protocol-version":"2026-07-28"};
  const r = await (f.F ? fetch(env.UPSTREAM, {method:"POST", headers, body: JSON.stringify(body), signal, redirect:"manual"}) : env.NETWORK.fetch(env.UPSTREAM, {method:"POST", headers, body: JSON.stringify(body), signal, redirect:"manual"}));
  const text = JSON.stringify(JSON.parse(await r.text()));
  if (f.t) clearTimeout(t);
  const res = new Response(text, {status:200, headers:{"content-type":"application/json"}});
  if (f.h) res.headers.set("x-request-id","abc");
  return res;
}
const cache = new Map();
export default { fetch(request, env) {
  const p = request.url.slice(request.url.lastIndexOf("/")+1);
  if (p === "PT") return fetch(env.UPSTREAM, request);
  if (p === "LEAN") return env.NETWORK.fetch(env.UPSTREAM, request);
  let f = cache.get(p); if (!f) cache.set(p, f = Object.fromEntries([...p].map(c=>[c,true])));
  return f.a ? als.run("x", work, request, env, f) : work(request, env, f);
} };`;
const mf = new Miniflare(
  convertV4MiniflareOptions({
    cf: false,
    modules: true,
    script,
    serviceBindings: { NETWORK: { network: { allow: ["local"] } } },
    bindings: { UPSTREAM: up.url },
    compatibilityDate: "2026-12-01",
    compatibilityFlags: ["nodejs_compat", ...(process.env.CF?.split(",") ?? [])],
    unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }],
  }),
);
const url = await mf.unsafeGetDirectURL();
const pid = +execSync(`ps -o pid= -o comm= --ppid ${process.pid} | grep workerd`).toString().trim().split(/\s+/)[0];
const cpu = () =>
  readdirSync(`/proc/${pid}/task`).reduce(
    (s, t) => s + +readFileSync(`/proc/${pid}/task/${t}/schedstat`, "utf8").split(" ")[0],
    0,
  ) / 1e3;
const pool = new Pool(url.origin, { connections: 16 });
const { message, headers } = frame("modern", "tools/call", { name: "echo", arguments: { text: "hi" } });
const body = JSON.stringify(message);
const h = {
  ...headers,
  authorization: `Bearer x`,
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};
async function run(v, n) {
  const c = cpu();
  let left = n;
  await Promise.all(
    Array.from({ length: 16 }, async () => {
      while (left-- > 0) {
        const r = await pool.request({ path: "/" + v, method: "POST", headers: h, body });
        const x = await r.body.text();
        if (!x.includes('"hi"')) throw new Error(x);
      }
    }),
  );
  return (cpu() - c) / n;
}
const vs = process.argv.slice(2);
const res = vs.map(() => []);
for (let r = 0; r < 150; r++)
  for (const i of vs.map((_, i) => i).sort(() => Math.random() - 0.5)) res[i].push(await run(vs[i], 128));
vs.forEach((v, i) => {
  const s = res[i].slice(30).sort((a, b) => a - b);
  console.log(v.padEnd(10), "med", s[60].toFixed(0), "mean", (s.reduce((a, b) => a + b) / 120).toFixed(0));
});
await pool.destroy();
await mf.dispose();
await up.stop();
