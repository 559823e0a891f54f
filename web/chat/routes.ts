import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { searchOf } from "../lib/search.ts";
import { organization } from "../route-parents.ts";

const newChat = createRoute({
  getParentRoute: () => organization,
  path: "chat",
  validateSearch: searchOf("agent", "dialog"),
  component: lazyRouteComponent(() => import("./new-chat-page.tsx"), "NewChatPage"),
});

const chat = createRoute({
  getParentRoute: () => organization,
  path: "chat/$chatId",
  validateSearch: searchOf("dialog"),
  remountDeps: ({ params }) => params.chatId,
  component: lazyRouteComponent(() => import("./chat-page.tsx"), "ChatPage"),
});

export const chatRoutes = { inOrganization: [newChat, chat] } as const;
