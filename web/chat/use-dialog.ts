import { useNavigate, useSearch } from "@tanstack/react-router";

type Name = "chats" | "servers" | "settings" | "rename" | "delete";

/** Which of a chat page's dialogs the address says is open. */
export function useDialog(): { isOpen(name: Name): boolean; open(name: Name): void; close(): void } {
  const { dialog } = useSearch({ strict: false });
  const navigate = useNavigate();
  const go = (dialog?: Name): void => void navigate({ to: ".", search: (old) => ({ ...old, dialog }), replace: true });
  return { isOpen: (name) => dialog === name, open: go, close: () => go() };
}
