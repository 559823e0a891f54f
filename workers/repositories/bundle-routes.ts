import { createRoute, z } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { type MemberEnv, requireAdmin } from "../accounts/index.ts";
import { mediaType, readRequestBytes } from "../platform/body.ts";
import { ApiError } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { errors, IdParam, json, jsonBody, router } from "../platform/routing.ts";
import { chooseEntry, deleteBundle, findBundle, presentBundle, uploadBundle } from "./bundles.ts";
import { Bundle, InnerPath } from "./schemas.ts";

const tags = ["Bundles"];
export const UPLOAD_PATH = "/mcp/servers/upload";
const path = `${UPLOAD_PATH}/{id}` as const;

const readForm: MiddlewareHandler<MemberEnv> = async (c, next) => {
  requireAdmin(c.var.member, "upload a bundle");
  const notForm = new ApiError(415, "not_form", "Send the zip as multipart/form-data, in the field `file`.");
  if (mediaType(c.req.raw) !== "multipart/form-data") throw notForm;
  c.req.raw = new Request(c.req.raw, { body: await readRequestBytes(c.req.raw, limits.bundleBytes) });
  await c.req.formData().catch(() => Promise.reject(notForm));
  return next();
};

const Upload = z.object({
  file: z.instanceof(File, { error: "must be a zip file." }).openapi({ type: "string", format: "binary" }),
});

const upload = createRoute({
  method: "post",
  path: UPLOAD_PATH,
  tags,
  summary: "Upload a zip, to create a server from its `bundleId`",
  description: "A bundle that no server uses is deleted after a day.",
  middleware: [readForm],
  request: { body: { required: true, content: { "multipart/form-data": { schema: Upload } } } },
  responses: { 201: json(Bundle, "The bundle, with the likeliest entry chosen"), ...errors },
});

const read = createRoute({
  method: "get",
  path,
  tags,
  summary: "Read a bundle",
  request: { params: IdParam },
  responses: { 200: json(Bundle, "The bundle"), ...errors },
});

const choose = createRoute({
  method: "patch",
  path,
  tags,
  summary: "Choose a bundle's entry file",
  request: { params: IdParam, body: jsonBody(z.strictObject({ entry: InnerPath })) },
  responses: { 200: json(Bundle, "The bundle"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path,
  tags,
  summary: "Delete a bundle that no server uses",
  request: { params: IdParam },
  responses: { 204: { description: "Deleted" }, ...errors },
});

export const bundleRoutes = router<MemberEnv>()
  .openapi(upload, async (c) => c.json(await uploadBundle(c.env, c.var.member, c.req.valid("form").file), 201))
  .openapi(read, async (c) =>
    c.json(presentBundle(await findBundle(c.env, c.var.member, c.req.valid("param").id)), 200),
  )
  .openapi(choose, async (c) => {
    return c.json(await chooseEntry(c.env, c.var.member, c.req.valid("param").id, c.req.valid("json").entry), 200);
  })
  .openapi(remove, async (c) => {
    await deleteBundle(c.env, c.var.member, c.req.valid("param").id);
    return c.body(null, 204);
  });
