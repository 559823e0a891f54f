import { type ReactNode, useState } from "react";
import { Notice } from "../../ui/notice.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { useUpdateServer } from "../mutations.ts";
import { chosen, type PresetEdits, presetChange } from "../presets/draft.ts";
import { METHOD_FIELDS, MethodChoice, MethodFields } from "../presets/method-fields.tsx";
import { PresetFacts } from "../presets/preset-facts.tsx";
import { type Preset, usePresets } from "../presets/queries.ts";
import type { Server } from "../queries.ts";
import { LogsOutNotice } from "./logs-out-notice.tsx";
import { SettingsForm } from "./settings-form.tsx";

type Source = { presetName: string; method?: string };

function PresetForm({ server, source, preset }: { server: Server; source: Source; preset: Preset }): ReactNode {
  const update = useUpdateServer(server.id);
  const [edits, setEdits] = useState<PresetEdits>({});
  const { method } = chosen(preset, server, edits);
  const change = presetChange(preset, server, edits);
  const props = { preset, stored: server, edits, onChange: setEdits };
  const isFixed = preset.methods.length === 1 && method.fields.length === 0 && !preset.canAllowWrites;
  const facts = <PresetFacts preset={preset} target={method.id === source.method ? server : method} />;
  if (isFixed) return <div className="flex max-w-xl flex-col gap-4">{facts}</div>;

  const endsLogins = method.id !== source.method || "clientId" in { ...change.auth };
  return (
    <SettingsForm
      label="Connection"
      update={update}
      change={change}
      fields={METHOD_FIELDS}
      onSaved={() => setEdits({})}
    >
      {facts}
      <MethodChoice {...props} />
      <MethodFields {...props} name={server.name} error={update.error} />
      {/* Allowing writes does so where it changes the command or the URL, which the catalog does not tell. */}
      {server.login && (endsLogins || change.source) && <LogsOutNotice server={server} isCertain={endsLogins} />}
    </SettingsForm>
  );
}

export function PresetSettings({ server, source }: { server: Server; source: Source }): ReactNode {
  return (
    <QueryView query={usePresets()}>
      {(presets) => {
        const preset = presets.find(({ name }) => name === source.presetName);
        if (preset) return <PresetForm server={server} source={source} preset={preset} />;
        return (
          <div className="flex max-w-xl flex-col gap-4">
            <PresetFacts target={server} />
            <Notice>Its preset has left the catalog. It goes on working, but its connection cannot change.</Notice>
          </div>
        );
      }}
    </QueryView>
  );
}
