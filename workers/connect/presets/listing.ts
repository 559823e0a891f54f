import { CATALOG } from "./catalog/index.ts";
import { chooseMethod } from "./choose-method.ts";
import type { Definition, Method } from "./definition.ts";
import { expand } from "./expand.ts";
import type { Preset, PresetMethod } from "./schemas.ts";

export function listPresets(): Preset[] {
  return CATALOG.map(presetView).sort((a, b) => (a.name < b.name ? -1 : 1));
}

function presetView(preset: Definition): Preset {
  const { name, title, description, category, docsUrl, caveat } = preset;
  const { id, type, command, args, url, envKeys, argKeys } = methodView(preset, chooseMethod(preset));
  return {
    ...{ name, title, description, category, docsUrl, caveat },
    ...{ type, command, args, url, envKeys, argKeys },
    canAllowWrites: preset.writable !== undefined,
    needsMounts: preset.needsMounts ?? false,
    methods: preset.methods.map((method) => methodView(preset, method)),
    defaultMethod: id,
  };
}

function methodView(preset: Definition, method: Method): PresetMethod {
  const { id, label, kind, steps, fields } = method;
  const { type, command, args, url, envKeys, argKeys } = expand({ preset, method });
  const opened = expand({ preset, method, allowWrites: true });
  const writable = preset.writable && { args: opened.args, url: opened.url };
  return { id, label, kind, steps, fields, type, command, args, url, envKeys, argKeys, writable };
}
