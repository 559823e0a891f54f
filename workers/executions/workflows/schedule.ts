import type { JsonObject } from "../../platform/json.ts";
import { holds, parseExpression } from "./expression.ts";
import { branchesOf, END, type Graph, isRetry, type Link, START } from "./graph.ts";
import { merged } from "./merge.ts";
import { EXHAUSTED, keysOf, record, type State } from "./state.ts";

/**
 * Decides which nodes run, from nothing but the graph, the input and what has finished. One rule makes joins work: a
 * node or a link waits for as long as something that is under way can still lead to it. So a branch that a condition
 * skipped is not waited for, and since the rule ignores loops, two things never wait for each other.
 */
export class Schedule {
  readonly state: State;
  /** Those whose result is still wanted. */
  readonly running = new Set<string>();
  /** Nodes that a link has led to, each with the `retry_context` of that link. */
  readonly due = new Map<string, string | undefined>();
  /** How often each retry has been taken. */
  readonly retries = new Map<Link, number>();
  /** The nodes from which the end was reached. */
  readonly endedAt = new Set<string>();
  /** The first that no other branch makes up for. Nothing starts after it. */
  failedNode: string | undefined;

  readonly #graph: Graph;
  /** Links that some of their nodes have finished for. */
  readonly #arrived = new Map<Link, Set<string>>();
  /** Nodes that have completed, and that no loop has gone back behind since. */
  readonly #fresh = new Set<string>();

  constructor(graph: Graph, input: JsonObject) {
    this.#graph = graph;
    this.state = { ...input, inputs: input, nodes: {}, human: {} };
    this.#leave(START);
  }

  next(): string | undefined {
    if (this.failedNode !== undefined) return undefined;
    const live = this.#live();
    const isFree = (name: string): boolean => !live.some((other) => this.#graph.leadsTo(other, name));
    return this.due.keys().find((name) => !this.running.has(name) && isFree(name));
  }

  start(name: string): void {
    this.due.delete(name);
    this.running.add(name);
  }

  complete(name: string, outputs: JsonObject): void {
    const node = this.#graph.nodes.get(name);
    if (node === undefined || !this.running.delete(name)) return;
    const { state } = this;
    record(state, name, node, outputs);
    this.#fresh.add(name);
    const outputsOf = (branch: string): JsonObject => (this.#fresh.has(branch) && state.nodes[branch]) || {};
    Object.assign(state, merged(this.#linksOfBranch(name), keysOf(node), outputsOf));
    if (state[EXHAUSTED] === name) delete state[EXHAUSTED];
    if (this.failedNode === undefined) this.#leave(name);
  }

  fail(name: string): void {
    if (!this.running.delete(name)) return;
    const live = this.#live();
    const around = this.#graph.links.filter((link) => this.#feeds(name, branchesOf(link)));
    const hasRival = (link: Link): boolean => live.some((other) => this.#feeds(other, branchesOf(link)));
    if (this.failedNode === undefined && around.some((link) => link.join === "wait-any" && hasRival(link))) {
      this.#followLinks();
      return;
    }
    this.failedNode ??= name;
    const isUrgent = around.some(({ join }) => join === "fail-fast");
    // Nobody is asked for an answer that can no longer matter.
    for (const other of this.running) {
      if (isUrgent || this.#graph.nodes.get(other)?.type === "human") this.running.delete(other);
    }
  }

  #leave(name: string): void {
    const outgoing = this.#graph.links.filter(({ from }) => from.includes(name));
    if (outgoing.length === 0) this.endedAt.add(name);
    for (const link of outgoing) this.#arrived.set(link, (this.#arrived.get(link) ?? new Set<string>()).add(name));
    if (!this.#followRetries().has(name)) {
      for (const link of this.#linksOfBranch(name)) {
        if (link.join === "wait-any") this.#drop(branchesOf(link).filter((branch) => branch !== name));
      }
    }
    this.#followLinks();
  }

  #followLinks(): void {
    const complete = [...this.#arrived.keys()].filter((each) => this.#isComplete(each));
    const [link] = complete;
    if (link === undefined) return;
    if (complete.some(isRetry)) this.#followRetries();
    else {
      const sources = this.#take(link);
      if (this.#allows(link)) this.#follow(link, sources);
    }
    this.#followLinks();
  }

  /** Returns the nodes that a retry was taken from. */
  #followRetries(): Set<string> {
    const left = new Set<string>();
    for (const link of [...this.#arrived.keys()].filter((each) => isRetry(each) && this.#isComplete(each))) {
      const sources = this.#take(link);
      if (!this.#allows(link)) continue;
      const taken = this.retries.get(link) ?? 0;
      if (taken === link.max_retries) {
        this.state[EXHAUSTED] = sources.toSorted().at(-1);
        continue;
      }
      this.retries.set(link, taken + 1);
      const isRedone = (name: string): boolean => link.to.some((target) => this.#feeds(target, [name]));
      for (const name of this.#fresh) if (isRedone(name)) this.#fresh.delete(name);
      for (const name of sources) left.add(name);
      this.#follow(link, sources);
    }
    for (const [link, sources] of this.#arrived) {
      for (const name of left) sources.delete(name);
      if (sources.size === 0) this.#arrived.delete(link);
    }
    return left;
  }

  #follow(link: Link, sources: string[]): void {
    for (const name of link.to) {
      if (name === END) for (const source of sources) this.endedAt.add(source);
      else this.due.set(name, link.retry_context ?? this.due.get(name));
    }
  }

  /** The branches that lost a race, with all that leads to them. */
  #drop(losers: string[]): void {
    for (const nodes of [this.running, this.due]) {
      for (const name of nodes.keys()) if (this.#feeds(name, losers)) nodes.delete(name);
    }
    for (const link of this.#arrived.keys()) {
      if (!isRetry(link) && link.to.every((name) => this.#feeds(name, losers))) this.#arrived.delete(link);
    }
  }

  #take(link: Link): string[] {
    const sources = [...(this.#arrived.get(link) ?? [])];
    this.#arrived.delete(link);
    return sources;
  }

  #allows({ condition }: Link): boolean {
    return condition === undefined || holds(parseExpression(condition), this.state);
  }

  #isComplete({ from }: Link): boolean {
    return from.length === 1 || !this.#live().some((name) => this.#feeds(name, from));
  }

  /** What runs, or may run without another node finishing first. */
  #live(): string[] {
    const promised = this.#arrived.keys().flatMap(({ isLoop, to }) => (isLoop ? [] : to));
    return [...new Set([...this.running, ...this.due.keys(), ...promised])];
  }

  #feeds(name: string, targets: string[]): boolean {
    return targets.some((target) => target === name || this.#graph.leadsTo(name, target));
  }

  #linksOfBranch(name: string): Link[] {
    return this.#graph.links.filter((link) => branchesOf(link).includes(name));
  }
}
