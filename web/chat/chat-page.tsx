import { useMutation } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { Pencil, Trash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { fieldError, hasStatus } from "../api/errors.ts";
import { RecordNotFound } from "../shell/back-link.tsx";
import { ActionMenu } from "../ui/action-menu.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { Fact } from "../ui/facts.tsx";
import { TextField } from "../ui/field.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Skeleton } from "../ui/skeleton.tsx";
import { ChatLayout, columnClass, UNTITLED } from "./chat-layout.tsx";
import { Composer } from "./composer.tsx";
import { type Chat, deleteChat, refreshChats, type Settings, sendMessage, updateChat, useChat } from "./queries.ts";
import { Turns } from "./turns.tsx";
import { useDialog } from "./use-dialog.ts";

const from = "/o/$organizationId/chat/$chatId";

function RenameForm({ chat }: { chat: Chat }): ReactNode {
  const [title, setTitle] = useState(chat.title ?? "");
  const rename = useMutation({ mutationFn: () => updateChat(chat.id, { title }), onSuccess: useDialog().close });
  return (
    <DialogForm action="Rename" change={rename} onSubmit={rename.mutate} fields={["title"]}>
      <TextField label="Title" required value={title} onValue={setTitle} error={fieldError(rename.error, "title")} />
    </DialogForm>
  );
}

function Actions({ chat }: { chat: Chat }): ReactNode {
  const dialog = useDialog();
  const navigate = useNavigate({ from });

  async function remove(): Promise<void> {
    await deleteChat(chat.id);
    await navigate({ to: "/o/$organizationId/chat", replace: true });
    await refreshChats();
  }

  return (
    <>
      <ActionMenu
        label="Actions for this chat"
        actions={[
          { label: "Rename", icon: Pencil, offered: true, run: () => dialog.open("rename") },
          { label: "Delete", icon: Trash, offered: true, run: () => dialog.open("delete") },
        ]}
      />
      <Dialog open={dialog.isOpen("rename")} onClose={dialog.close} title="Rename chat">
        <RenameForm chat={chat} />
      </Dialog>
      <ConfirmDialog
        open={dialog.isOpen("delete")}
        onClose={dialog.close}
        title="Delete this chat?"
        action="Delete chat"
        facts={<Fact label="Chat">{chat.title ?? UNTITLED}</Fact>}
        onConfirm={remove}
      >
        Its messages, executions and artifacts are deleted, and an answer that is under way is stopped.
      </ConfirmDialog>
    </>
  );
}

function settingsOf({ agentName, disabledServerIds, networkTools, overrides, place }: Chat): Settings {
  const where = { repo_path: place?.repositoryId, workspace_id: place?.workspaceId };
  return { agentName, disabledServerIds, networkTools, overrides, ...where };
}

export function ChatPage(): ReactNode {
  const query = useChat(useParams({ from }).chatId);
  const isGone = hasStatus(query.error, 404);
  const chat = isGone ? undefined : query.data;
  if (chat === undefined) {
    return (
      <ChatLayout title="Chat">
        <div className={`${columnClass} py-6`}>
          {isGone ? (
            <RecordNotFound title="Chat not found" list="/o/$organizationId/chat">
              It was deleted, or it is another member's.
            </RecordNotFound>
          ) : (
            <QueryView query={query} skeleton={<Skeleton className="ml-auto h-9 w-64" />}>
              {() => null}
            </QueryView>
          )}
        </div>
      </ChatLayout>
    );
  }
  return (
    <ChatLayout title={chat.title ?? UNTITLED} actions={<Actions chat={chat} />}>
      <Turns chat={chat} />
      <Composer
        chat={chat}
        settings={settingsOf(chat)}
        onChange={(change) => updateChat(chat.id, change)}
        onSend={(message) => sendMessage(chat.id, message)}
      />
    </ChatLayout>
  );
}
