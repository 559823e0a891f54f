import { type ReactNode, useState } from "react";
import { api, unwrap } from "../../api/client.ts";
import { fieldError } from "../../api/errors.ts";
import { changedFields } from "../../lib/changed-fields.ts";
import { nameRules, slug } from "../../servers/suggest-name.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { DialogForm } from "../../ui/dialog-form.tsx";
import { SelectField, TextAreaField, TextField } from "../../ui/field.tsx";
import { toast } from "../../ui/toast.tsx";
import { type Team, teamApi } from "../queries.ts";
import { useRosterChange } from "./mutations.ts";
import { branchesOf, flatten, isLead, type Roster, UNASSIGNED } from "./roster.ts";

/** Leaves room for the "-lead" in the name of a new lead. */
const NAME_LENGTH = 59;

type Draft = Pick<Team, "displayName" | "description" | "mission" | "parentTeamName">;
type FieldsProps = {
  draft: Draft;
  onDraft(draft: Draft): void;
  parents: Team[];
  error: Error | null;
  children?: ReactNode;
};

const FIELDS = ["displayName", "description", "mission", "parentTeamName"] as const;

function TeamFields({ draft, onDraft, parents, error, children }: FieldsProps): ReactNode {
  const wire = (field: keyof Draft): { value: string; onValue(value: string): void; error: string | undefined } => ({
    value: draft[field] ?? "",
    onValue: (value) => onDraft({ ...draft, [field]: value }),
    // A team that comes with a new lead is nested in its request.
    error: fieldError(error, field) ?? fieldError(error, `team.${field}`),
  });
  return (
    <>
      <TextField label="Display name" required autoFocus {...wire("displayName")} />
      {children}
      <SelectField label="Under" {...wire("parentTeamName")}>
        <option value="">No other team</option>
        {parents.map(({ name, displayName }) => (
          <option key={name} value={name}>
            {displayName}
          </option>
        ))}
      </SelectField>
      <TextField label="Description" note="Optional" spellCheck {...wire("description")} />
      <TextAreaField label="Mission" note="Optional" spellCheck className="sm:min-h-16" {...wire("mission")} />
    </>
  );
}

export function AddTeamDialog({ roster, onClose }: { roster: Roster; onClose(): void }): ReactNode {
  const [draft, setDraft] = useState<Draft>({ displayName: "", description: "", mission: "", parentTeamName: null });
  const [typedName, setTypedName] = useState<string>();
  const [leadAgentName, setLeadAgentName] = useState("");
  const name = typedName ?? slug(draft.displayName.toLowerCase(), NAME_LENGTH);
  const team = { ...draft, name };
  const add = useRosterChange(
    async () => {
      if (leadAgentName) await unwrap(api.teams.$post({ json: { ...team, leadAgentName } }));
      else await unwrap(api.teams["with-members"].$post({ json: { team } }));
    },
    () => {
      toast(`Added ${draft.displayName}`);
      onClose();
    },
  );
  const free = roster.agents.filter((agent) => agent.teamName === UNASSIGNED && agent.canManage && !isLead(agent));
  const fields = [...FIELDS, "name"].flatMap((field) => [field, `team.${field}`]);

  return (
    <Dialog open onClose={onClose} title="Add a team" description="A team always has exactly one lead.">
      <DialogForm action="Add team" change={add} onSubmit={add.mutate} fields={fields}>
        <TeamFields draft={draft} onDraft={setDraft} parents={roster.teams} error={add.error}>
          <TextField
            label="Name"
            hint="For the API and exports. It never changes."
            required
            {...nameRules}
            maxLength={NAME_LENGTH}
            className="font-mono"
            value={name}
            onValue={setTypedName}
            error={fieldError(add.error, "name") ?? fieldError(add.error, "team.name")}
          />
          <SelectField
            label="Lead"
            hint="A new agent, or one from Unassigned."
            value={leadAgentName}
            onValue={setLeadAgentName}
          >
            <option value="">A new agent{name && ` (${name}-lead)`}</option>
            {free.map((agent) => (
              <option key={agent.id} value={agent.name}>
                {agent.displayName}
              </option>
            ))}
          </SelectField>
        </TeamFields>
      </DialogForm>
    </Dialog>
  );
}

export function EditTeamDialog({ roster, team, onClose }: { roster: Roster; team: Team; onClose(): void }): ReactNode {
  const [before] = useState<Draft>(team);
  const [draft, setDraft] = useState(before);
  const save = useRosterChange(
    () => unwrap(teamApi.$put({ param: { name: team.name }, json: changedFields(before, draft) })),
    ({ displayName }) => {
      toast(`Saved ${displayName}`);
      onClose();
    },
  );
  const own = flatten(branchesOf(roster)).filter((branch) => branch.team.id === team.id);
  const below = new Set(flatten(own).map((branch) => branch.team));

  return (
    <Dialog open onClose={onClose} title={`Edit ${before.displayName}`} description={`Its name stays ${team.name}.`}>
      <DialogForm action="Save" change={save} onSubmit={save.mutate} fields={[...FIELDS]}>
        <TeamFields
          draft={draft}
          onDraft={setDraft}
          parents={roster.teams.filter((each) => !below.has(each))}
          error={save.error}
        />
      </DialogForm>
    </Dialog>
  );
}
