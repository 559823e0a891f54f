import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../../accounts/index.ts";
import { errors, json, jsonBody, router } from "../../platform/routing.ts";
import { NameParam } from "../schemas.ts";
import { exportBundle } from "./bundle-export.ts";
import { importBundle } from "./bundle-import.ts";
import { importRepository, previewRepository } from "./repository-import.ts";
import { previewResync, resync } from "./resync.ts";
import {
  Bundle,
  BundleImport,
  BundleOutcome,
  ExportRequest,
  PreviewRequest,
  RepositoryImport,
  RepositoryOutcome,
  RepositoryPreview,
  ResyncPreview,
  ResyncRequest,
} from "./schemas.ts";

const tags = ["Agents"];
const HELD_TO_PREVIEW = "409 `preview_outdated` if it would bring anything other than what the preview showed.";

const exportAgents = createRoute({
  method: "post",
  path: "/agents/export",
  tags,
  summary: "Export agents with their teams",
  request: { body: jsonBody(ExportRequest) },
  responses: { 200: json(Bundle, "The bundle"), ...errors },
});

/** A bundle may hold more values than other requests, since its records are validated one at a time. */
export const BUNDLE_IMPORT_PATH = "/agents/import/json";

const importJson = createRoute({
  method: "post",
  path: BUNDLE_IMPORT_PATH,
  tags,
  summary: "Import a bundle from Patchbay or Allen, or preview it",
  description: `The body is the bundle itself. ${HELD_TO_PREVIEW}`,
  request: { body: jsonBody(BundleImport) },
  responses: { 200: json(BundleOutcome, "A dry run"), 201: json(BundleOutcome, "What was imported"), ...errors },
});

const preview = createRoute({
  method: "post",
  path: "/agents/import/preview",
  tags,
  summary: "Scan a repository of your own for agent files",
  request: { body: jsonBody(PreviewRequest) },
  responses: { 200: json(RepositoryPreview, "What an import would do with each file"), ...errors },
});

const importFiles = createRoute({
  method: "post",
  path: "/agents/import",
  tags,
  summary: "Import agents from a repository of your own",
  description: HELD_TO_PREVIEW,
  request: { body: jsonBody(RepositoryImport) },
  responses: { 201: json(RepositoryOutcome, "What was imported"), ...errors },
});

const resyncPreview = createRoute({
  method: "post",
  path: "/agents/{name}/resync/preview",
  tags,
  summary: "Compare an imported agent with its file",
  request: { params: NameParam },
  responses: { 200: json(ResyncPreview, "What a resync would change"), ...errors },
});

const resyncAgent = createRoute({
  method: "post",
  path: "/agents/{name}/resync",
  tags,
  summary: "Update an imported agent from its file",
  description: HELD_TO_PREVIEW,
  request: { params: NameParam, body: jsonBody(ResyncRequest) },
  responses: { 200: json(ResyncPreview.extend({ success: z.literal(true) }), "What was changed"), ...errors },
});

export const portableRoutes = router<MemberEnv>()
  .openapi(exportAgents, async (c) => {
    const bundle = await exportBundle(c.env, c.var.member, c.req.valid("json").agentNames ?? []);
    return c.json(bundle, 200, { "content-disposition": 'attachment; filename="patchbay-agents.json"' });
  })
  .openapi(importJson, async (c) => {
    const bundle = c.req.valid("json");
    const outcome = await importBundle(c.env, c.var.member, bundle);
    return bundle.dryRun ? c.json(outcome, 200) : c.json(outcome, 201);
  })
  .openapi(preview, async (c) => c.json(await previewRepository(c.env, c.var.member, c.req.valid("json").repoId), 200))
  .openapi(importFiles, async (c) => c.json(await importRepository(c.env, c.var.member, c.req.valid("json")), 201))
  .openapi(resyncPreview, async (c) => c.json(await previewResync(c.env, c.var.member, c.req.valid("param").name), 200))
  .openapi(resyncAgent, async (c) => {
    const outcome = await resync(c.env, c.var.member, c.req.valid("param").name, c.req.valid("json").previewToken);
    return c.json({ ...outcome, success: true as const }, 200);
  });
