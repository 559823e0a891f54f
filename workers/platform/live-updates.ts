import { DurableObject } from "cloudflare:workers";
import type { Env } from "./env.ts";

export class LiveUpdates extends DurableObject<Env> {}
