import type { ReactNode } from "react";
import { HEADLINES, SHARED_KINDS, type SharedKind } from "../../../workers/notifications/kinds.ts";
import { fieldError } from "../../api/errors.ts";
import { Choice, ChoiceGroup } from "../../ui/choice.tsx";
import { TextField } from "../../ui/field.tsx";
import { FormError } from "../../ui/form.tsx";
import { formats, kindDescriptions } from "./labels.ts";
import type { WebhookFields } from "./queries.ts";

export type Draft = Omit<WebhookFields, "enabled">;

type Props = {
  draft: Draft;
  /** Of the URL that is stored, if there is one. */
  origin?: string;
  error: Error | null;
  onChange(change: Partial<Draft>): void;
};

export function DraftFields({ draft, origin, error, onChange }: Props): ReactNode {
  const chosen: readonly SharedKind[] = draft.kinds ?? SHARED_KINDS;
  function choose(kind: SharedKind, isChosen: boolean): void {
    const kinds = SHARED_KINDS.filter((each) => (each === kind ? isChosen : chosen.includes(each)));
    onChange({ kinds: kinds.length === SHARED_KINDS.length ? null : kinds });
  }

  return (
    <>
      <TextField
        label="Name"
        placeholder="Who receives it?"
        required
        value={draft.name}
        onValue={(name) => onChange({ name })}
        error={fieldError(error, "name")}
      />
      <TextField
        label="URL"
        inputMode="url"
        placeholder={origin ? "Stored. Type to replace it" : "https://hooks.example.com/patchbay"}
        hint={`It may hold a secret, so it is sealed, and only ${origin ?? "its host"} is shown.`}
        required={origin === undefined}
        value={draft.url}
        onValue={(url) => onChange({ url })}
        error={fieldError(error, "url")}
      />
      <ChoiceGroup label="Format">
        {(["standard", "slack"] as const).map((format) => (
          <Choice
            key={format}
            type="radio"
            name="format"
            {...formats[format]}
            checked={draft.format === format}
            onChange={() => onChange({ format })}
          />
        ))}
      </ChoiceGroup>
      <ChoiceGroup label="Events" error={chosen.length === 0 ? "Choose at least one event." : undefined}>
        {SHARED_KINDS.map((kind) => (
          <Choice
            key={kind}
            type="checkbox"
            label={HEADLINES[kind]}
            description={kindDescriptions[kind]}
            checked={chosen.includes(kind)}
            onChange={({ target }) => choose(kind, target.checked)}
          />
        ))}
      </ChoiceGroup>
      <FormError error={error} fields={["name", "url", "kinds"]} />
    </>
  );
}
