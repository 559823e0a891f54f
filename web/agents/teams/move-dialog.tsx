import { type ReactNode, useState } from "react";
import { api, unwrap } from "../../api/client.ts";
import { count } from "../../lib/format.ts";
import { Choice, ChoiceGroup } from "../../ui/choice.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { DialogForm } from "../../ui/dialog-form.tsx";
import { SelectField } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { toast } from "../../ui/toast.tsx";
import type { Agent } from "../queries.ts";
import { BulkOutcome, nameSome } from "./bulk-outcome.tsx";
import { useRosterChange } from "./mutations.ts";
import { isLead, type Roster, titleOf } from "./roster.ts";

type Props = { roster: Roster; agents: Agent[]; onClose(): void };

export function MoveDialog({ roster, agents, onClose }: Props): ReactNode {
  const [teamName, setTeamName] = useState("");
  const [wantsWiring, setWantsWiring] = useState(true);
  const lead = roster.agents.find((agent) => agent.teamName === teamName && isLead(agent));
  const wires = wantsWiring && Boolean(lead?.canManage);
  const leads = agents.filter(isLead);
  const agentNames = agents.map(({ name }) => name);
  const move = useRosterChange(
    () => unwrap(api.agents["bulk-team"].$post({ json: { agentNames, teamName, autoWireSpawnTargets: wires } })),
    ({ skipped }) => {
      if (agents.length > 1 || skipped.length > 0) return;
      toast(`Moved ${nameSome(agents)} to ${titleOf(roster.teams, teamName)}`);
      onClose();
    },
  );

  const title = `Move ${agents.length > 1 ? count(agents.length, "agent") : nameSome(agents)}`;
  const description = move.data
    ? `To ${titleOf(roster.teams, teamName)}.`
    : agents.length > 1 && `${nameSome(agents)}.`;
  return (
    <Dialog open onClose={onClose} title={title} description={description}>
      {move.data ? (
        <BulkOutcome
          agents={roster.agents}
          verb="Moved"
          updated={move.data.moved}
          skipped={move.data.skipped}
          note={move.data.autoWireSpawnTargets && `${lead?.displayName} may spawn them.`}
        />
      ) : (
        <DialogForm action="Move" change={move} onSubmit={move.mutate}>
          <SelectField label="Team" required value={teamName} onValue={setTeamName}>
            <option value="">Choose a team</option>
            {roster.teams.map(({ name, displayName }) => (
              <option key={name} value={name}>
                {displayName}
              </option>
            ))}
          </SelectField>
          {lead && (
            <ChoiceGroup label="Spawning">
              <Choice
                type="checkbox"
                label="Add to the lead's spawn targets"
                description={
                  lead.canManage
                    ? `${lead.displayName} may then hand work to ${agents.length > 1 ? "them" : "it"}.`
                    : `You may not change ${lead.displayName}.`
                }
                checked={wires}
                disabled={!lead.canManage}
                onChange={({ target }) => setWantsWiring(target.checked)}
              />
            </ChoiceGroup>
          )}
          {leads.length > 0 && (
            <Notice>A lead stays until its team has another, so this will skip {nameSome(leads)}.</Notice>
          )}
        </DialogForm>
      )}
    </Dialog>
  );
}
