import { useNavigate, useSearch } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { ChatLayout } from "./chat-layout.tsx";
import { Composer } from "./composer.tsx";
import { type ChatMessage, createChat, type Settings } from "./queries.ts";
import { Greeting } from "./turns.tsx";

const from = "/o/$organizationId/chat";

/** Nothing is saved until the first message is sent. */
export function NewChatPage(): ReactNode {
  const navigate = useNavigate({ from });
  const { agent } = useSearch({ from });
  const [rest, setRest] = useState<Omit<Settings, "agentName">>({
    disabledServerIds: [],
    networkTools: true,
    overrides: {},
  });
  const settings = { ...rest, agentName: agent ?? null };

  async function change({ agentName, ...changed }: Partial<Settings>): Promise<void> {
    setRest({ ...rest, ...changed });
    if (agentName !== undefined) await navigate({ search: { agent: agentName ?? undefined }, replace: true });
  }

  async function send(message: ChatMessage): Promise<void> {
    const { id } = await createChat({ ...settings, message });
    await navigate({ to: "/o/$organizationId/chat/$chatId", params: (old) => ({ ...old, chatId: id }) });
  }

  return (
    <ChatLayout title="New chat">
      <Greeting agentName={settings.agentName} />
      <Composer settings={settings} onChange={change} onSend={send} />
    </ChatLayout>
  );
}
