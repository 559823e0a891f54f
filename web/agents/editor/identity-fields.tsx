import type { ReactNode } from "react";
import { fieldError } from "../../api/errors.ts";
import { slug } from "../../servers/suggest-name.ts";
import { Choice, ChoiceGroup } from "../../ui/choice.tsx";
import { SelectField, TextAreaField, TextField } from "../../ui/field.tsx";
import { type Agent, useTeams } from "../queries.ts";
import { Appearance } from "./appearance.tsx";
import type { DraftProps } from "./draft.ts";

const MAX_NAME_LENGTH = 64;

export const agentTypes: Record<Agent["type"], { label: string; description: string }> = {
  technical: { label: "Technical agent", description: "Does focused work." },
  team: { label: "Team agent", description: "Coordinates, and spawns other agents." },
};

function nameFor(displayName: string): string {
  return slug(displayName.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase(), MAX_NAME_LENGTH);
}

export function IdentityFields({ draft, error, onEdit, agent }: DraftProps & { agent: Agent | undefined }): ReactNode {
  const teams = useTeams().data ?? [];
  const isLead = agent?.teamRole === "lead";
  // The name follows the display name until it has been typed by hand.
  const isFollowing = agent === undefined && draft.name === nameFor(draft.displayName);

  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Display name"
          placeholder="Refund checker"
          required={agent !== undefined}
          value={draft.displayName}
          onValue={(displayName) => onEdit({ displayName, ...(isFollowing && { name: nameFor(displayName) }) })}
          error={fieldError(error, "displayName")}
        />
        <TextField
          label="Name"
          note="Never changes"
          placeholder="refund-checker"
          className="font-mono"
          required
          readOnly={agent !== undefined}
          maxLength={MAX_NAME_LENGTH}
          value={draft.name}
          onValue={(name) => onEdit({ name })}
          error={fieldError(error, "name")}
        />
        <div className="flex flex-col gap-4">
          <SelectField
            label="Team"
            required
            disabled={isLead}
            hint={isLead && "It leads this team. Give the team another lead to move it."}
            value={draft.teamName}
            onValue={(teamName) => onEdit({ teamName })}
            error={fieldError(error, "teamName")}
          >
            {agent === undefined && <option value="">Choose a team</option>}
            {teams.map(({ name, displayName }) => (
              <option key={name} value={name}>
                {displayName}
              </option>
            ))}
          </SelectField>
          <TextAreaField
            label="Description"
            note="Optional"
            placeholder="What it is for"
            className="sm:max-h-32 sm:min-h-12"
            value={draft.description}
            onValue={(description) => onEdit({ description })}
            error={fieldError(error, "description")}
          />
        </div>
        <ChoiceGroup label="Type">
          {Object.entries(agentTypes).map(([type, texts]) => (
            <Choice
              key={type}
              type="radio"
              name="type"
              {...texts}
              checked={draft.type === type}
              onChange={() => onEdit({ type: type as Agent["type"] })}
            />
          ))}
        </ChoiceGroup>
      </div>
      <Appearance draft={draft} onEdit={onEdit} />
      <TextAreaField
        label="Instructions"
        hint="Say what it should inspect, what it may and may not change, how it checks its work, and what it hands back."
        className="min-h-32 max-sm:min-h-32"
        required
        value={draft.system}
        onValue={(system) => onEdit({ system })}
        error={fieldError(error, "system")}
      />
    </>
  );
}
