import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parse } from "smol-toml";
import { expect, onTestFinished } from "vitest";
import { ownCommand } from "../../cli/launcher/paths.ts";
import type { Program } from "./clients.ts";
import type { Json, Patchbay } from "./patchbay.ts";

type Service = Pick<Patchbay, "url" | "apiKey">;

/** Variables that keep every client's file, and Patchbay's own, within `home`. */
export function homeAt(home: string): Record<string, string> {
  const unset = { XDG_CONFIG_HOME: "", CLAUDE_CONFIG_DIR: "", PATCHBAY_CONFIG_DIR: "" };
  return { HOME: home, CODEX_HOME: join(home, ".codex"), ...unset };
}

/** `patchbay <words>`, with no other variables than these. */
export function patchbayProgram({ url, apiKey }: Service, words: string[], env: object = {}): Program {
  const { command, args } = ownCommand;
  return { command, args: [...args, ...words], env: { PATCHBAY_URL: url, PATCHBAY_API_KEY: apiKey, ...env } };
}

export function runToEnd({ command, args, env }: Program, cwd?: string) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const options = { env, cwd, timeout: 50_000 };
    execFile(command, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    ).stdin?.end();
  });
}

/** A bridge without an SDK before it, for what one would hide or refuse to send. */
export function bareBridge({ command, args, env }: Program) {
  const child = spawn(command, args, { env, stdio: ["pipe", "pipe", "ignore"] });
  onTestFinished(() => void child.kill());
  const closed = once(child, "close");
  const lines: string[] = [];
  createInterface(child.stdout).on("line", (line) => lines.push(line));
  const messages = (): Json[] => lines.map((line) => JSON.parse(line));
  return {
    lines,
    messages,
    send: (message: unknown) =>
      child.stdin.write(`${typeof message === "string" ? message : JSON.stringify(message)}\n`),
    async reply(id: unknown): Promise<Json> {
      const find = () => messages().find((message) => message.id === id && !message.method);
      await expect.poll(find).toBeDefined();
      return find();
    },
    /** Closes its input, and returns its exit code. */
    async end() {
      child.stdin.end();
      return (await closed)[0];
    },
  };
}

export function codexEntries(home: string): Record<string, Json> {
  const file = join(home, ".codex/config.toml");
  return existsSync(file) ? { ...(parse(readFileSync(file, "utf8")).mcp_servers as object) } : {};
}
