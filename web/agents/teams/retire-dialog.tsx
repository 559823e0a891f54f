import { type ReactNode, useState } from "react";
import { unwrap } from "../../api/client.ts";
import { Choice, ChoiceGroup } from "../../ui/choice.tsx";
import { Dependents } from "../../ui/dependents.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { DialogForm } from "../../ui/dialog-form.tsx";
import { Fact, Facts } from "../../ui/facts.tsx";
import { toast } from "../../ui/toast.tsx";
import { AgentDependents } from "../agent/delete-dialog.tsx";
import { type Team, teamApi } from "../queries.ts";
import { nameSome } from "./bulk-outcome.tsx";
import { useRosterChange } from "./mutations.ts";
import type { Roster } from "./roster.ts";

export function RetireDialog({ roster, team, onClose }: { roster: Roster; team: Team; onClose(): void }): ReactNode {
  const [deletes, setDeletes] = useState(false);
  const json = deletes ? { deleteAgents: true } : { unassignAgents: true };
  const retire = useRosterChange(
    () => unwrap(teamApi.$delete({ param: { name: team.name }, json })),
    () => {
      toast(`Retired ${team.displayName}`);
      onClose();
    },
  );
  const members = roster.agents.filter(({ teamName }) => teamName === team.name);
  const deletable = members.filter(({ isBuiltIn }) => !isBuiltIn);
  const children = roster.teams.filter(({ parentTeamName }) => parentTeamName === team.name);

  return (
    <Dialog
      open
      onClose={onClose}
      title={`Retire ${team.displayName}?`}
      description={`The team is removed for good.${children.length > 0 ? " The teams under it move up a level." : ""}`}
    >
      <DialogForm
        action={deletes ? "Retire and delete agents" : "Retire team"}
        variant="danger"
        change={retire}
        onSubmit={retire.mutate}
      >
        <ChoiceGroup label="Its agents">
          <Choice
            type="radio"
            name="agents"
            label="Move them to Unassigned"
            description={`Nothing else changes for ${nameSome(members)}.`}
            checked={!deletes}
            onChange={() => setDeletes(false)}
          />
          {deletable.length > 0 && (
            <Choice
              type="radio"
              name="agents"
              label="Delete them"
              description={`Deletes ${nameSome(deletable)}, and revokes their keys.${deletable.length < members.length ? " Built-in agents move to Unassigned." : ""}`}
              checked={deletes}
              onChange={() => setDeletes(true)}
            />
          )}
        </ChoiceGroup>
        <Facts>
          <Fact label="Owner">{team.ownerName}</Fact>
          <Dependents label="Teams under it" names={children.map(({ name }) => name)} />
          {deletes && <AgentDependents agents={deletable} />}
        </Facts>
      </DialogForm>
    </Dialog>
  );
}
