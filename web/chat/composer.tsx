import { useMutation } from "@tanstack/react-query";
import { ArrowUp, Server, SlidersHorizontal, Square } from "lucide-react";
import { type ReactNode, useState } from "react";
import { mentionIn } from "../../workers/executions/chats/mentions.ts";
import { useAgents } from "../agents/queries.ts";
import { fieldError } from "../api/errors.ts";
import { NoProvider } from "../providers/no-provider.tsx";
import { Button } from "../ui/button.tsx";
import { Select } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { columnClass } from "./chat-layout.tsx";
import { MessageBox } from "./message-box.tsx";
import { ProtectionLine } from "./protection-line.tsx";
import { type Chat, type ChatMessage, refreshReach, type SettingsProps, stopTurn, useReach } from "./queries.ts";
import { ServersDialog } from "./servers-dialog.tsx";
import { RUNTIME_FIELDS, SettingsDialog } from "./settings-dialog.tsx";
import { useDialog } from "./use-dialog.ts";

type Props = SettingsProps & { chat?: Chat; onSend(message: ChatMessage): Promise<void> };

/** No agent's name has a space. */
const DELETED = " deleted";

export function Composer({ chat, settings, onChange, onSend }: Props): ReactNode {
  const dialog = useDialog();
  const agents = useAgents().data ?? [];
  const [text, setText] = useState("");
  const addressed = mentionIn(text, (name) => agents.some((agent) => agent.name === name));
  const mentioned = [...(chat?.mentionedAgentNames ?? []), ...(addressed ? [addressed] : [])];
  const reach = useReach(settings, mentioned);
  const act = useMutation({ mutationFn: (action: () => Promise<void>) => action(), onError: refreshReach });
  const runningChat = chat?.runningTurn ? chat : undefined;
  const canSend = text.trim() !== "" && !runningChat && !act.isPending;

  async function send(): Promise<void> {
    setText("");
    try {
      // What the member has been told is what the turn is held to.
      await onSend({ text, protection: reach.data?.protection });
    } catch (error) {
      setText((since) => text + since);
      throw error;
    }
  }
  const submit = (): void => void (canSend && act.mutate(send));
  const save: Props["onChange"] = (change) => onChange(change).then(act.reset);

  const error = act.error ?? reach.error;
  const isInSettings = [...RUNTIME_FIELDS, "repo_path", "workspace_id"].some((field) => fieldError(error, field));
  const answering = agents.find(({ name }) => name === (addressed ?? settings.agentName));
  const serversOn = reach.data?.servers.filter(({ isOn }) => isOn).length;
  const overridesSome = Object.values(settings.overrides).some((value) => (value ?? null) !== null);
  return (
    <div className={`${columnClass} flex shrink-0 flex-col gap-2 pb-2`}>
      <NoProvider name={settings.overrides.provider ?? answering?.provider} />
      {error && (
        <Notice
          tone="bad"
          action={isInSettings && <Button onClick={() => dialog.open("settings")}>Open settings</Button>}
        >
          {error.message}
        </Notice>
      )}
      <div className="rounded-xl border border-line-strong bg-raised shadow-xs has-[textarea:focus]:border-accent">
        <MessageBox value={text} onValue={setText} onEnter={submit} />
        <div className="flex items-center gap-0.5 p-2 sm:gap-1">
          <div className="min-w-0 max-w-44">
            <Select
              aria-label="Agent"
              value={chat?.isAgentDeleted ? DELETED : (settings.agentName ?? "")}
              onValue={(name) => act.mutate(() => onChange({ agentName: name || null }))}
            >
              {chat?.isAgentDeleted && (
                <option value={DELETED} disabled>
                  A deleted agent
                </option>
              )}
              <option value="">Patchbay</option>
              {agents.map(({ name, displayName }) => (
                <option key={name} value={name}>
                  {displayName}
                </option>
              ))}
            </Select>
          </div>
          <Button variant="ghost" icon={Server} onClick={() => dialog.open("servers")}>
            <span className="max-sm:sr-only">Servers</span> {serversOn}
          </Button>
          <Button variant="ghost" icon={SlidersHorizontal} onClick={() => dialog.open("settings")}>
            <span className="max-sm:sr-only">Settings</span>
            {overridesSome && <span role="img" aria-label="(changed)" className="size-1.5 rounded-full bg-accent" />}
          </Button>
          {runningChat ? (
            <Button className="ml-auto" icon={Square} onClick={() => act.mutate(() => stopTurn(runningChat.id))}>
              <span className="max-sm:sr-only">Stop</span>
            </Button>
          ) : (
            <Button
              className="ml-auto"
              variant="primary"
              icon={ArrowUp}
              disabled={!canSend}
              pending={act.isPending}
              onClick={submit}
            >
              <span className="max-sm:sr-only">Send</span>
            </Button>
          )}
        </div>
      </div>
      <ProtectionLine reach={reach.data} networkTools={settings.networkTools} turn={chat?.runningTurn} />
      <ServersDialog settings={settings} onChange={save} reach={reach} />
      <SettingsDialog settings={settings} onChange={save} />
    </div>
  );
}
