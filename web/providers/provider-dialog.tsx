import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { KIND_DEFAULTS } from "../../workers/providers/known.ts";
import { fieldError } from "../api/errors.ts";
import { Dialog } from "../ui/dialog.tsx";
import { DialogForm } from "../ui/dialog-form.tsx";
import { SelectField, TextField } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { ModelField } from "./model-fields.tsx";
import { type Provider, saveProvider } from "./queries.ts";
import { SERVICES, type Service, serviceOf } from "./services.ts";

type Props = {
  providers: Provider[];
  /** Of the provider to change or set up. Without it, the form asks for one. */
  name: string | undefined;
  onSaved(name: string): void;
};
type Draft = { service: Service; name: string; baseUrl: string; apiKey: string; defaultModel: string };

function draftOf(name: string | undefined, provider: Provider | undefined): Draft {
  const service = serviceOf(provider ?? { kind: "anthropic" });
  const ownModel = provider?.defaultModel === KIND_DEFAULTS[service.kind].model ? null : provider?.defaultModel;
  return {
    service,
    name: name ?? service.name,
    baseUrl: provider?.baseUrl ?? "",
    apiKey: "",
    defaultModel: ownModel ?? "",
  };
}

function ProviderForm({ providers, name: fixedName, onSaved }: Props): ReactNode {
  const [draft, setDraft] = useState(() =>
    draftOf(
      fixedName,
      providers.find(({ name }) => name === fixedName),
    ),
  );
  const { service, name, baseUrl, apiKey, defaultModel } = draft;
  const { kind } = service;
  const save = useMutation({
    mutationFn: () =>
      saveProvider(name, { kind, baseUrl: baseUrl || null, apiKey, defaultModel: defaultModel || null }),
    onSuccess: () => onSaved(name),
  });
  const edit = (change: Partial<Draft>): void => setDraft({ ...draft, ...change });
  function chooseService(label: string): void {
    const chosen = SERVICES.find((each) => each.label === label) ?? service;
    edit({ service: chosen, baseUrl: chosen.baseUrl, defaultModel: "", ...(!fixedName && { name: chosen.name }) });
  }

  const stored = providers.find((each) => each.name === name && each.hasRecord);
  const staysPut = stored?.kind === kind && (stored.baseUrl ?? "") === baseUrl;
  const keepsKey = staysPut && stored.hasApiKey;
  const defaults = KIND_DEFAULTS[kind];
  return (
    <DialogForm
      action="Save and test"
      change={save}
      fields={[...(fixedName ? [] : ["name"]), "baseUrl", "apiKey", "defaultModel"]}
      onSubmit={save.mutate}
    >
      <div className="grid gap-4 sm:grid-flow-col sm:auto-cols-fr">
        <SelectField label="Service" value={service.label} onValue={chooseService}>
          {SERVICES.map(({ label }) => (
            <option key={label}>{label}</option>
          ))}
        </SelectField>
        {!fixedName && (
          <TextField
            label="Name"
            hint="Agents choose it by this name."
            className="font-mono"
            required
            value={name}
            onValue={(text) => edit({ name: text.trim() })}
            error={fieldError(save.error, "name")}
          />
        )}
      </div>
      {!fixedName && stored && save.isIdle && (
        <Notice tone="warn">There is a provider of this name. Saving replaces its settings.</Notice>
      )}
      <TextField
        label="Base URL"
        note={defaults.baseUrl && "Optional"}
        hint={service.hint ?? (defaults.baseUrl ? "Only for a proxy or a gateway." : "It usually ends in /v1.")}
        placeholder={defaults.baseUrl ?? "https://models.example.com/v1"}
        className="font-mono"
        required={!defaults.baseUrl}
        value={baseUrl}
        onValue={(text) => edit({ baseUrl: text.trim() })}
        error={fieldError(save.error, "baseUrl")}
      />
      <TextField
        label="API key"
        type="password"
        autoComplete="new-password"
        note={baseUrl && !keepsKey && "If the server needs one"}
        hint={keyHint(stored?.hasApiKey === true, staysPut)}
        required={!baseUrl && !keepsKey}
        value={apiKey}
        onValue={(text) => edit({ apiKey: text })}
        error={fieldError(save.error, "apiKey")}
      />
      <ModelField
        label="Default model"
        note="Optional"
        hint="Chats need one, unless they have an agent or name a model. The test asks it for a word."
        provider={staysPut ? name : ""}
        placeholder={defaults.model ?? undefined}
        value={defaultModel}
        onValue={(text) => edit({ defaultModel: text.trim() })}
        error={fieldError(save.error, "defaultModel")}
      />
    </DialogForm>
  );
}

function keyHint(hasKey: boolean, staysPut: boolean): string {
  if (!hasKey) return "It is sealed, and never shown again.";
  return staysPut
    ? "Leave it empty to keep the stored key."
    : "The stored key does not go to a new address. Enter it again.";
}

export function ProviderDialog({ onClose, ...props }: Props & { onClose(): void }): ReactNode {
  return (
    <Dialog open onClose={onClose} title={props.name ? `Set up ${props.name}` : "Add a model provider"}>
      <ProviderForm {...props} />
    </Dialog>
  );
}
