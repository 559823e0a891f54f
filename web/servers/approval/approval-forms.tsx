import { type ReactNode, useState } from "react";
import { fieldError } from "../../api/errors.ts";
import { count } from "../../lib/format.ts";
import { MemberPicker } from "../../organization/member-picker.tsx";
import { Choice, ChoiceGroup } from "../../ui/choice.tsx";
import { approvalLabels, protectionLabels } from "../labels.ts";
import { type ServerChange, useUpdateServer } from "../mutations.ts";
import { useServerPolicy } from "../policy.ts";
import type { Server } from "../queries.ts";
import { ServerLink } from "../server-link.tsx";
import { SettingsForm } from "../settings/settings-form.tsx";
import { ReadOnlyPicker } from "./read-only-picker.tsx";
import { defaultApproval } from "./rules.ts";

const rules = [
  ["auto", "Calls run without asking."],
  ["manual", "Every call waits for a person."],
  ["writes", "Every call waits for a person, except to the tools that you confirm as read-only."],
] as const;

export function ApprovalForm({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const { mayMarkSecure } = useServerPolicy();
  const [change, setChange] = useState<ServerChange>({});
  const { approval, readOnlyTools = [] } = { ...server, ...change };
  const { protection } = server;
  const ownRules = new Set([...server.autoTools, ...server.manualTools]).size;

  return (
    <SettingsForm label="Approval" update={update} change={change} fields={[]} onSaved={() => setChange({})}>
      <div className="flex flex-col gap-1.5">
        <ChoiceGroup label="When a call needs approval">
          <Choice
            type="radio"
            name="approval"
            label="Follow protection"
            description={`${approvalLabels[defaultApproval(protection)]}, since this server is ${protectionLabels[protection].toLowerCase()}.`}
            checked={approval === null}
            onChange={() => setChange({ approval: null })}
          />
          {rules.map(([rule, description]) => (
            <Choice
              key={rule}
              type="radio"
              name="approval"
              label={approvalLabels[rule]}
              description={description}
              checked={approval === rule}
              disabled={!mayMarkSecure && rule !== "manual" && rule !== server.effectiveApproval}
              onChange={() => setChange({ approval: rule })}
            />
          ))}
        </ChoiceGroup>
        <p className="text-muted text-xs/4.5">
          {ownRules > 0 ? `Exceptions for ${count(ownRules, "tool")} come first. Change them` : "Make exceptions"} in{" "}
          <ServerLink id={server.id}>the list of tools</ServerLink>.
          {!mayMarkSecure && " Here only admins may let calls through without approval."}
        </p>
      </div>
      {approval === "writes" && (
        <ReadOnlyPicker
          server={server}
          value={readOnlyTools}
          onValue={(readOnlyTools) => setChange({ ...change, readOnlyTools })}
        />
      )}
    </SettingsForm>
  );
}

export function ApproversForm({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const [change, setChange] = useState<ServerChange>({});
  const { approvers = [], approvalNeedsBrowser, mayAlwaysAllow } = { ...server, ...change };

  return (
    <SettingsForm
      label="Approvers"
      update={update}
      change={change}
      fields={["approvers"]}
      onSaved={() => setChange({})}
    >
      <ChoiceGroup label="Who approves">
        <Choice
          type="radio"
          name="approvers"
          label="The caller"
          description="Each member approves the calls of their own clients and agents."
          checked={approvers.length === 0}
          onChange={() => setChange({ ...change, approvers: [] })}
        />
        <Choice
          type="radio"
          name="approvers"
          label="Named approvers"
          description="Any one of them decides, and they see each call's arguments. At least one stays chosen."
          checked={approvers.length > 0}
          onChange={() => setChange({ ...change, approvers: [server.ownerId] })}
        />
      </ChoiceGroup>
      {approvers.length > 0 && (
        <MemberPicker
          label="Approvers"
          value={approvers}
          // The last one stays, since an empty list would hand the say to every caller.
          onValue={(chosen) => chosen.length > 0 && setChange({ ...change, approvers: chosen })}
          error={fieldError(update.error, "approvers")}
        />
      )}
      <ChoiceGroup label="How">
        <Choice
          type="checkbox"
          label="Only in a signed-in browser"
          description="No client asks in place, and no API key can approve. Turning this on ends every “always allow” so far."
          checked={approvalNeedsBrowser}
          onChange={({ target }) => setChange({ ...change, approvalNeedsBrowser: target.checked })}
        />
        <Choice
          type="checkbox"
          label="Offer “always allow”"
          description="Those who approve their own calls may stop being asked for a tool, until its definition changes."
          checked={mayAlwaysAllow}
          onChange={({ target }) => setChange({ ...change, mayAlwaysAllow: target.checked })}
        />
      </ChoiceGroup>
    </SettingsForm>
  );
}
