import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Json, Patchbay } from "../../tests/support/patchbay.ts";
import { bareClient, endpoint, withoutBuiltIns, withTools } from "../../tests/support/rpc.ts";
import { writeStored } from "../../tests/support/stored.ts";
import { limits } from "../../workers/platform/limits.ts";
import { type Servers, serverName, TOOLS_PER_SERVER, toolOf, wireNameOf } from "./servers.ts";

const SWEEP_PATIENCE_MS = 120_000;

/** What is measured, on a Patchbay with `serverCount` servers. Each operation throws on a wrong answer. */
export class Operations {
  readonly #patchbay: Patchbay;
  readonly #servers: Servers;
  readonly #serverCount: number;
  readonly #names: string[];
  #records: Json[] = [];
  /** The numbers of the tools that are switched off. */
  readonly #off = new Set<number>();
  #searches = 0;

  constructor(patchbay: Patchbay, servers: Servers, serverCount: number) {
    this.#patchbay = patchbay;
    this.#servers = servers;
    this.#serverCount = serverCount;
    this.#names = Array.from({ length: serverCount * TOOLS_PER_SERVER }, (_, number) => wireNameOf(number));
  }

  /** In as many requests as that takes. Each server is tested and its tools are stored. */
  async importServers(): Promise<void> {
    const entries = Array.from({ length: this.#serverCount }, (_, at) => ({
      name: serverName(at),
      type: "http",
      url: `${this.#servers.url}/${at}`,
    }));
    while (entries.length > 0) {
      const text = JSON.stringify({ mcpServers: entries.splice(0, limits.serversPerImport) });
      this.#records.push(...(await this.#api("POST", "/mcp/import", { text })).servers);
    }
    assert.equal(this.#records.length, this.#serverCount);
  }

  async deleteServers(): Promise<void> {
    for (const { id } of this.#records.splice(0)) await this.#api("DELETE", `/mcp/servers/${id}`);
  }

  /** Switches off the first tool of one more server, so that no earlier list or index fits. */
  async changeOne(): Promise<void> {
    const number = this.#off.size * TOOLS_PER_SERVER;
    const { id } = this.#records.find(({ name }) => name === serverName(this.#off.size));
    this.#off.add(number);
    await this.#api("PUT", `/mcp/servers/${id}`, { disabledTools: [toolOf(number).name] });
  }

  /** Leaves nothing that is cached of use, as in a new isolate, whose loading of code would hide the growth. */
  async changeAll(): Promise<void> {
    writeStored(this.#patchbay, "update servers set review_serial = review_serial + 1");
    await this.changeOne();
  }

  async listAll(): Promise<void> {
    const tools = await bareClient("modern", withTools(endpoint(this.#patchbay), "all")).serverTools();
    this.#expectOffered(tools.map(({ name }) => name));
  }

  async listDeferred(): Promise<void> {
    const [{ description }] = await bareClient("modern", endpoint(this.#patchbay)).tools();
    const named = description.match(/\S+__\S+/g).map((name: string) => ({ name }));
    this.#expectOffered(withoutBuiltIns(named).map(({ name }) => name));
  }

  async listForDashboard(): Promise<void> {
    const groups: Json[] = (await this.#api("GET", "/mcp/tools")).filter(({ builtIn }: Json) => !builtIn);
    this.#expectOffered(
      groups.flatMap(({ serverName, tools }) => tools.map(({ name }: Json) => `${serverName}__${name}`)),
    );
  }

  async listServers(testedSince = 0): Promise<void> {
    const records: Json[] = await this.#api("GET", "/mcp/servers");
    assert.equal(records.length, this.#serverCount);
    for (const { status, toolCount, lastTestedAt } of records) {
      assert.deepEqual(
        [status, toolCount, Date.parse(lastTestedAt) >= testedSince],
        ["connected", TOOLS_PER_SERVER, true],
      );
    }
  }

  /** By the first words of a tool's description, of which most are common. */
  async search(): Promise<void> {
    // An odd one, since those stay on.
    const wanted = ((++this.#searches * 7919) % this.#names.length) | 1;
    const query = toolOf(wanted).description.split(" ", 6).join(" ");
    const { result } = await bareClient("modern", endpoint(this.#patchbay)).call("ToolSearch", { query });
    assert.ok(
      result.structuredContent.tools.some(({ name }: Json) => name === this.#names[wanted]),
      query,
    );
  }

  postponeChecks(): void {
    writeStored(
      this.#patchbay,
      `update servers set check_due_at = ${Date.now() + 86_400_000}, check_interval_seconds = 86400`,
    );
  }

  /** Makes every server overdue, and waits until each has been listed. */
  async sweep(): Promise<void> {
    const [goal, until] = [this.#servers.listings() + this.#serverCount, Date.now() + SWEEP_PATIENCE_MS];
    writeStored(this.#patchbay, `update servers set check_due_at = ${Date.now()}`);
    while (this.#servers.listings() < goal) {
      assert.ok(Date.now() < until, "The sweep did not finish.");
      await sleep(50);
    }
  }

  #expectOffered(names: string[]): void {
    assert.deepEqual(new Set(names), new Set(this.#names.filter((_, number) => !this.#off.has(number))));
  }

  async #api(method: string, path: string, body?: object): Promise<Json> {
    const reply = await this.#patchbay.api(method, `/api${path}`, body);
    assert.ok(reply.status < 300, reply.text);
    return reply.body;
  }
}
