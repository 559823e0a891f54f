import { type ReactNode, useState } from "react";
import { unwrap } from "../../api/client.ts";
import { Dialog, DialogActions, DialogClose } from "../../ui/dialog.tsx";
import { DialogForm } from "../../ui/dialog-form.tsx";
import { SelectField } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast } from "../../ui/toast.tsx";
import { type Agent, agentApi, type Team } from "../queries.ts";
import { useRosterChange } from "./mutations.ts";
import { isLead, type Roster, titleOf } from "./roster.ts";

type Props = { roster: Roster; team: Team; proposed: Agent | undefined; onClose(): void };

export function LeadDialog({ roster: { teams, agents }, team, proposed, onClose }: Props): ReactNode {
  const [name, setName] = useState(proposed?.name ?? "");
  const json = { teamName: team.name, teamRole: "lead", replaceLead: true } as const;
  const change = useRosterChange(
    () => unwrap(agentApi.team.$patch({ param: { name }, json })),
    ({ displayName }) => {
      toast(`${displayName} now leads ${team.displayName}`);
      onClose();
    },
  );
  const candidates = agents.filter((agent) => agent.canManage && (!isLead(agent) || agent.name === name));
  const groups = [...Map.groupBy(candidates, ({ teamName }) => teamName)].toSorted(
    ([a], [b]) => Number(b === team.name) - Number(a === team.name),
  );

  return (
    <Dialog
      open
      onClose={onClose}
      title={`Change the lead of ${team.displayName}`}
      description={`${titleOf(agents, team.leadAgentName)} stays in the team, as a member. Nobody's spawn targets change.`}
    >
      {candidates.length === 0 ? (
        <>
          <Notice>Every agent that you may change leads a team already. Create another first.</Notice>
          <DialogActions>
            <DialogClose />
          </DialogActions>
        </>
      ) : (
        <DialogForm action="Change lead" change={change} onSubmit={change.mutate}>
          <SelectField
            label="New lead"
            hint="One from another team moves to this one."
            required
            value={name}
            onValue={setName}
          >
            <option value="">Choose an agent</option>
            {groups.map(([teamName, members]) => (
              <optgroup key={teamName} label={titleOf(teams, teamName)}>
                {members.map((agent) => (
                  <option key={agent.id} value={agent.name}>
                    {agent.displayName}
                  </option>
                ))}
              </optgroup>
            ))}
          </SelectField>
        </DialogForm>
      )}
    </Dialog>
  );
}
