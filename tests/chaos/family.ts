import { descendantsOf, type Listed, processes } from "../support/process-list.ts";
import type { World } from "./world.ts";

/** The processes that the test has caused, remembered so that those which lose their parent can still be told. */
export class Family {
  readonly #world: World;
  readonly #seen = new Map<number, string>();

  constructor(world: World) {
    this.#world = world;
  }

  /** The launcher's living descendants. */
  current(): Listed[] {
    const found = descendantsOf(this.#world.patchbay.pid()).filter(({ isZombie }) => !isZombie);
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
