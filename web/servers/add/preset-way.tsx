import { ChevronLeft } from "lucide-react";
import { Fragment, type ReactNode, useEffect, useRef, useState } from "react";
import { ProcessGate } from "../../runner/runner-notices.tsx";
import { Button } from "../../ui/button.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { useCreateServer } from "../mutations.ts";
import { chosen, type PresetEdits, presetChange } from "../presets/draft.ts";
import { METHOD_FIELDS, MethodChoice, MethodFields } from "../presets/method-fields.tsx";
import { PresetFacts } from "../presets/preset-facts.tsx";
import { type Preset, usePresets } from "../presets/queries.ts";
import { MountsField } from "../program/reach-fields.tsx";
import type { Server } from "../queries.ts";
import { freeName } from "../suggest-name.ts";
import { type Adding, NameField, NewServerForm, useName } from "./new-server-form.tsx";
import { PresetCatalog, PresetIcon } from "./preset-catalog.tsx";

function PresetForm({ preset, onBack, onCreated }: Adding & { preset: Preset; onBack(): void }): ReactNode {
  const create = useCreateServer();
  const [name, setName] = useName((taken) => freeName(preset.name, taken));
  const [edits, setEdits] = useState<PresetEdits>({});
  const [mounts, setMounts] = useState<Server["mounts"]>(preset.needsMounts ? [{ path: "", readOnly: true }] : []);
  const { method } = chosen(preset, undefined, edits);
  const props = { preset, edits, onChange: setEdits };
  const Gate = method.type === "stdio" ? ProcessGate : Fragment;

  // The row that had the focus has gone.
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);

  return (
    <>
      <div className="flex items-start gap-3">
        <PresetIcon preset={preset} />
        <div className="-mt-1 min-w-0 flex-1">
          <h3 ref={heading} tabIndex={-1} className="font-semibold text-md outline-none">
            {preset.title}
          </h3>
          <p className="text-muted">{preset.description}</p>
        </div>
        <Button variant="ghost" icon={ChevronLeft} aria-label="All presets" onClick={onBack}>
          <span className="max-sm:hidden">All presets</span>
        </Button>
      </div>
      <PresetFacts preset={preset} target={method} />
      <MethodChoice {...props} />
      <Gate>
        <NewServerForm
          {...{ create, onCreated }}
          record={{ ...presetChange(preset, undefined, edits), name, ...(preset.needsMounts && { mounts }) }}
          fields={[...METHOD_FIELDS, "mounts"]}
        >
          <NameField value={name} onValue={setName} error={create.error} />
          <MethodFields {...props} name={name} error={create.error} />
          {preset.needsMounts && <MountsField mounts={mounts} onChange={setMounts} error={create.error} />}
        </NewServerForm>
      </Gate>
    </>
  );
}

type Props = Adding & { choice: string | undefined; onChoice(name?: string): void };

export function PresetWay({ choice, onChoice, onCreated }: Props): ReactNode {
  return (
    <QueryView query={usePresets()}>
      {(presets) => {
        const preset = presets.find(({ name }) => name === choice);
        if (!preset) return <PresetCatalog presets={presets} onChoose={onChoice} />;
        return <PresetForm key={preset.name} preset={preset} onBack={() => onChoice()} onCreated={onCreated} />;
      }}
    </QueryView>
  );
}
