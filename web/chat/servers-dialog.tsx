import { type UseQueryResult, useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { CheckRow } from "../agents/editor/check-row.tsx";
import { toggled } from "../agents/editor/tool-rules.ts";
import { displayName, protectionLabels } from "../servers/labels.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, buttonClass } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Rows } from "../ui/rows.tsx";
import { SwitchRow } from "../ui/switch.tsx";
import type { Reach, SettingsProps } from "./queries.ts";
import { useDialog } from "./use-dialog.ts";

type RowProps = { server: Reach["servers"][number]; isOn: boolean; onToggle(isOn: boolean): void };

function ServerRow({ server, isOn, onToggle }: RowProps): ReactNode {
  const { id, description, protection, through, login } = server;
  const name = displayName(server);
  return (
    <li className="flex items-center gap-3 pr-3">
      <CheckRow label={name} checked={isOn} onChecked={onToggle} className="min-h-13 flex-1">
        <span className="min-w-0">
          <span className="flex flex-wrap items-center gap-x-2">
            <span className="font-medium">{name}</span>
            <Badge tone={protection === "secure" ? "good" : "warn"}>{protectionLabels[protection]}</Badge>
            {through && <span className="text-muted text-xs">through @{through}</span>}
          </span>
          <span className="line-clamp-2 text-muted">{description}</span>
        </span>
      </CheckRow>
      {login !== null && login !== "signed_in" && (
        <a href={`/api/mcp/servers/${id}/login`} target="_blank" rel="noopener" className={buttonClass()}>
          {login === "expired" ? "Log in again" : "Log in"}
          <span className="sr-only"> to {name}</span>
        </a>
      )}
    </li>
  );
}

function ServersForm({
  settings,
  onChange,
  reach: { servers, networkAgents },
}: SettingsProps & { reach: Reach }): ReactNode {
  const [disabledServerIds, setDisabled] = useState(settings.disabledServerIds);
  const [networkTools, setNetworkTools] = useState(settings.networkTools);
  const save = useMutation({
    mutationFn: () => onChange({ disabledServerIds, networkTools }),
    onSuccess: useDialog().close,
  });
  const turn = (which: Reach["servers"], isOn: boolean): void =>
    setDisabled((old) =>
      toggled(
        old,
        which.map(({ id }) => id),
        !isOn,
      ),
    );
  const external = servers.filter(({ protection }) => protection === "external");

  function keepSecure(): void {
    turn(external, false);
    setNetworkTools(false);
  }

  return (
    <DialogForm action="Save" change={save} onSubmit={save.mutate}>
      {servers.length === 0 ? (
        <Notice>
          {settings.agentName === null
            ? "No server is shared with you yet. They are added under MCP Servers."
            : "This agent has no server that you may use."}
        </Notice>
      ) : (
        <>
          <div className="flex flex-wrap gap-2">
            <Button onClick={() => turn(servers, true)}>All</Button>
            <Button onClick={() => turn(servers, false)}>None</Button>
            <Button onClick={keepSecure}>Nothing external</Button>
          </div>
          <Rows label="Servers" items={servers}>
            {(server) => (
              <ServerRow
                key={server.id}
                server={server}
                isOn={!disabledServerIds.includes(server.id)}
                onToggle={(isOn) => turn([server], isOn)}
              />
            )}
          </Rows>
        </>
      )}
      {networkAgents.length > 0 && (
        <ul className="panel">
          <SwitchRow
            label="Network tools"
            effect={`System Tools that reach the internet, such as fetching a page, count as external. ${networkAgents.length === 1 ? `@${networkAgents[0]} has` : `${networkAgents.length} agents have`} some.`}
            checked={networkTools}
            onChange={setNetworkTools}
          />
        </ul>
      )}
    </DialogForm>
  );
}

export function ServersDialog({ reach, ...rest }: SettingsProps & { reach: UseQueryResult<Reach> }): ReactNode {
  const dialog = useDialog();
  return (
    <Dialog
      wide
      open={dialog.isOpen("servers")}
      onClose={dialog.close}
      title="Servers in this chat"
      description="From your next message, what is off here is off for every agent in the chat. A new server starts as on."
    >
      <QueryView query={reach}>{(loaded) => <ServersForm {...rest} reach={loaded} />}</QueryView>
    </Dialog>
  );
}
