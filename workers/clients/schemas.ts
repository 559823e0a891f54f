import { z } from "@hono/zod-openapi";
import { Timestamp } from "../platform/routing.ts";

const ClientIdentity = z.object({
  name: z.string().describe("What the client calls itself"),
  publisher: z.string().nullable().describe("The host of its metadata document, if it has one"),
});
export type ClientIdentity = z.infer<typeof ClientIdentity>;

const Redirect = z
  .object({
    uri: z.string(),
    host: z.string(),
    kind: z.enum(["web", "loopback", "app"]).describe("A website, or a program on the member's own device"),
  })
  .describe("Where the browser takes the client's code");
export type Redirect = z.infer<typeof Redirect>;

export const ConnectedClient = z
  .object({
    id: z.string().describe("Of the grant"),
    ...ClientIdentity.shape,
    endpoint: z.string().describe("The path of the one MCP endpoint that it may use"),
    redirect: Redirect,
    createdAt: Timestamp,
    lastUsedAt: Timestamp.nullable().describe("Accurate to a minute"),
  })
  .openapi("ConnectedClient");
export type ConnectedClient = z.infer<typeof ConnectedClient>;

export const SignedRequest = z.object({
  request: z.string().describe("The `request` parameter of the consent page's address"),
});

export const ConsentRequest = z
  .object({
    client: ClientIdentity,
    redirect: Redirect,
    endpoint: z.string().nullable().describe("Null if the client named none, and the member chooses"),
    email: z.string().describe("Of the user who is asked"),
    organizations: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        needsSso: z.boolean().describe("It opens only after a sign-in through its own provider"),
        isSuspended: z.boolean(),
        endpoints: z.array(z.string()).describe("Those that the member can grant there"),
      }),
    ),
  })
  .openapi("ConsentRequest");
export type ConsentRequest = z.infer<typeof ConsentRequest>;

export const Decision = z
  .strictObject({
    ...SignedRequest.shape,
    allow: z.boolean(),
    endpoint: z.string().optional().describe("If the client named none. The default is `/mcp`"),
  })
  .openapi("ConsentDecision");
export type Decision = z.infer<typeof Decision>;
