import { createRoute } from "@hono/zod-openapi";
import { freshAccess } from "../../access/index.ts";
import type { MemberEnv } from "../../accounts/index.ts";
import { runtimeOf } from "../../platform/env.ts";
import { errors, IdParam, json, jsonBody, linkPage, pageOf, router } from "../../platform/routing.ts";
import { ExecutionSummary } from "../schemas.ts";
import { deleteExpiredExecutions } from "../upkeep.ts";
import { createChat, deleteChat, ownChat, previewReach, updateChat } from "./chats.ts";
import {
  Chat,
  ChatMessage,
  ChatPatch,
  ChatQuery,
  ChatSummary,
  NewChat,
  Reach,
  ReachQuery,
  StartedTurn,
  TurnQuery,
} from "./schemas.ts";
import { sendMessage, stopTurn } from "./turns.ts";
import { listChats, listTurns, viewChat } from "./views.ts";

const tags = ["Chats"];

const list = createRoute({
  method: "get",
  path: "/chats",
  tags,
  summary: "List your chats, the last used first",
  request: { query: ChatQuery },
  responses: { 200: pageOf(ChatSummary, "A page"), ...errors },
});

const create = createRoute({
  method: "post",
  path: "/chats",
  tags,
  summary: "Start a chat",
  request: { body: jsonBody(NewChat) },
  responses: { 201: json(Chat, "The chat"), ...errors },
});

const preview = createRoute({
  method: "post",
  path: "/chats/preview",
  tags,
  summary: "See which servers a chat with these settings would have, and whether it would be secure",
  request: { body: jsonBody(ReachQuery) },
  responses: { 200: json(Reach, "Nothing is saved"), ...errors },
});

const read = createRoute({
  method: "get",
  path: "/chats/{id}",
  tags,
  summary: "Read a chat's settings and servers",
  request: { params: IdParam },
  responses: { 200: json(Chat, "The chat"), ...errors },
});

const update = createRoute({
  method: "put",
  path: "/chats/{id}",
  tags,
  summary: "Rename a chat, or change its settings from its next turn",
  request: { params: IdParam, body: jsonBody(ChatPatch) },
  responses: { 200: json(Chat, "The chat after the change"), ...errors },
});

const remove = createRoute({
  method: "delete",
  path: "/chats/{id}",
  tags,
  summary: "Delete a chat, with its executions and their artifacts",
  request: { params: IdParam },
  responses: { 204: { description: "It is gone" }, ...errors },
});

const turns = createRoute({
  method: "get",
  path: "/chats/{id}/turns",
  tags,
  summary: "List a chat's turns, newest first",
  request: { params: IdParam, query: TurnQuery },
  responses: { 200: pageOf(ExecutionSummary, "A page"), ...errors },
});

const send = createRoute({
  method: "post",
  path: "/chats/{id}/turns",
  tags,
  summary: "Send a message",
  request: { params: IdParam, body: jsonBody(ChatMessage) },
  responses: { 202: json(StartedTurn, "The turn has started"), ...errors },
});

const stop = createRoute({
  method: "post",
  path: "/chats/{id}/stop",
  tags,
  summary: "Stop the running turn",
  request: { params: IdParam },
  responses: { 200: json(Chat, "It takes the next message"), ...errors },
});

export const chatRoutes = router<MemberEnv>()
  .openapi(list, async (c) =>
    c.json(linkPage(c, await listChats(c.env, await freshAccess(c.env, c.var.member), c.req.valid("query"))), 200),
  )
  .openapi(create, async (c) => {
    const access = await freshAccess(c.env, c.var.member);
    return c.json(await viewChat(c.env, access, await createChat(c.env, access, c.req.valid("json"))), 201);
  })
  .openapi(preview, async (c) =>
    c.json(await previewReach(c.env, await freshAccess(c.env, c.var.member), c.req.valid("json")), 200),
  )
  .openapi(read, async (c) =>
    c.json(await viewChat(c.env, await freshAccess(c.env, c.var.member), c.req.valid("param").id), 200),
  )
  .openapi(update, async (c) => {
    const access = await freshAccess(c.env, c.var.member);
    const chat = await ownChat(c.env, c.var.member, c.req.valid("param").id);
    await updateChat(c.env, access, chat, c.req.valid("json"));
    return c.json(await viewChat(c.env, access, chat.id), 200);
  })
  .openapi(remove, async (c) => {
    await deleteChat(c.env, await ownChat(c.env, c.var.member, c.req.valid("param").id));
    runtimeOf(c).waitUntil(deleteExpiredExecutions(c.env));
    return c.body(null, 204);
  })
  .openapi(turns, async (c) => {
    const access = await freshAccess(c.env, c.var.member);
    return c.json(linkPage(c, await listTurns(c.env, access, c.req.valid("param").id, c.req.valid("query"))), 200);
  })
  .openapi(send, async (c) => {
    const chat = await ownChat(c.env, c.var.member, c.req.valid("param").id);
    return c.json(await sendMessage(c.env, await freshAccess(c.env, c.var.member), chat, c.req.valid("json")), 202);
  })
  .openapi(stop, async (c) => {
    const chat = await ownChat(c.env, c.var.member, c.req.valid("param").id);
    await stopTurn(c.env, chat);
    return c.json(await viewChat(c.env, await freshAccess(c.env, c.var.member), chat.id), 200);
  });
