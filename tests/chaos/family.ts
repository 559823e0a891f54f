import { processes } from "../support/stdio.ts";
import type { World } from "./world.ts";

type Listed = ReturnType<typeof processes>[number];

/** The processes that the test has caused, remembered so that those which lose their parent can still be told. */
export class Family {
  readonly #world: World;
  readonly #seen = new Map<number, string>();

  constructor(world: World) {
    this.#world = world;
  }

  /** The launcher's living descendants. */
  current(): Listed[] {
    const all = processes().filter(({ isZombie }) => !isZombie);
    const below = (pid: number): Listed[] =>
      all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
    const found = below(this.#world.patchbay.pid());
    for (const { pid, command } of found) this.#seen.set(pid, command);
    return found;
  }

  /** The ids of the descendants that play a part. There should be one of each. */
  byPart(): Record<"workerd" | "runner" | "stdio", number[]> {
    const current = this.current();
    const matching = (pattern: RegExp) => current.filter(({ command }) => pattern.test(command)).map(({ pid }) => pid);
    return {
      workerd: matching(/^\S*workerd serve/),
      runner: matching(/runner\/main\.ts/),
      stdio: matching(/^\S*node .*server\.mjs/),
    };
  }

  /** Those that live on outside the launcher's tree. */
  orphans(): Listed[] {
    const current = new Set(this.current().map(({ pid }) => pid));
    return processes().filter(({ pid, command }) => this.#seen.get(pid) === command && !current.has(pid));
  }

  endOrphans(): void {
    for (const { pid } of this.orphans()) process.kill(pid, "SIGKILL");
  }
}
