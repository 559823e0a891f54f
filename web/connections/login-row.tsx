import { type ReactNode, useState } from "react";
import { displayName } from "../servers/labels.ts";
import { logOut } from "../servers/mutations.ts";
import type { Server } from "../servers/queries.ts";
import { Status, type Tone } from "../ui/badge.tsx";
import { Button, buttonClass } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { PersonalKeyDialog } from "./personal-key-dialog.tsx";

type Login = NonNullable<Server["login"]>;

/** Those of the servers that the member has a login to, or could have. */
export function withLogins(servers: Server[]): Server[] {
  return servers.filter(({ login, canUse }) => login && (canUse || login.state !== "signed_out"));
}

function stateOf({ state, missingScopes }: Login): { tone: Tone; label: string } {
  if (state === "signed_out") return { tone: "neutral", label: "Not logged in" };
  if (state === "expired") return { tone: "bad", label: "Expired" };
  return missingScopes.length > 0 ? { tone: "warn", label: "Needs consent" } : { tone: "good", label: "Logged in" };
}

type Props = {
  server: Server;
  /** The page that the provider leads back to. */
  returnTo: "connections" | "welcome" | "server";
  /** It is what the member came for, or should do next. */
  isNext?: boolean;
  /** A login link led here. For a personal key, that opens its dialog. */
  isAskedFor?: boolean;
};

function Actions({ server, returnTo, isNext, isAskedFor, login }: Props & { login: Login }): ReactNode {
  const name = displayName(server);
  const takesKey = server.auth.type === "personalKey";
  const isIn = login.state === "signed_in";
  const [open, setOpen] = useState<"key" | "logout" | undefined>(takesKey && isAskedFor ? "key" : undefined);
  const close = (): void => setOpen(undefined);
  const variant = isNext && !isIn ? "primary" : "secondary";
  return (
    <div className="flex flex-wrap gap-2 sm:justify-end">
      {server.canUse && takesKey && (
        <Button variant={variant} onClick={() => setOpen("key")}>
          {isIn ? "Replace key" : "Enter key"}
        </Button>
      )}
      {server.canUse && !takesKey && (
        <a href={`/api/mcp/servers/${server.id}/login?returnTo=${returnTo}`} className={buttonClass(variant)}>
          {login.state === "signed_out" ? "Log in" : "Log in again"}
        </a>
      )}
      {login.state !== "signed_out" && (
        <Button variant="ghost" onClick={() => setOpen("logout")}>
          Log out
        </Button>
      )}
      <PersonalKeyDialog open={open === "key"} server={server} onClose={close} />
      <ConfirmDialog
        open={open === "logout"}
        onClose={close}
        title={`Log out of ${name}?`}
        action="Log out"
        onConfirm={() => logOut(server.id)}
      >
        Your clients lose its tools until you log in again.{" "}
        {takesKey ? "Patchbay deletes your key." : "Your tokens are deleted, and revoked if the provider can do that."}
      </ConfirmDialog>
    </div>
  );
}

export function LoginRow(props: Props): ReactNode {
  const { server } = props;
  const { login } = server;
  if (login === undefined) return null;
  const { tone, label } = stateOf(login);
  return (
    <li className="flex min-h-15 flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
      <div className="min-w-0 flex-1 basis-48">
        <p className="truncate font-medium text-md">
          {props.returnTo === "server" ? "Your login" : displayName(server)}
        </p>
        <p className="flex flex-wrap items-center gap-x-3 text-muted">
          <span className="text-ink">
            <Status tone={tone}>{label}</Status>
          </span>
          {login.state === "signed_in" && login.since && <RelativeTime value={login.since} />}
          {props.returnTo !== "server" && server.url && <span className="truncate">{new URL(server.url).host}</span>}
          {!server.enabled && <span>The server is disabled</span>}
        </p>
      </div>
      <Actions {...props} login={login} />
      {login.missingScopes.length > 0 && (
        <p className="w-full text-warn">
          The server asks for more: {login.missingScopes.join(", ")}. Log in again to grant it.
        </p>
      )}
      {login.problem && (
        <p role="alert" className="w-full text-bad">
          {login.problem}
        </p>
      )}
    </li>
  );
}

/** The member's login, where one server is the subject. */
export function LoginPanel({ server }: { server: Server }): ReactNode {
  return (
    <ul aria-label="Your login" className="panel">
      <LoginRow server={server} returnTo="server" isNext />
    </ul>
  );
}
