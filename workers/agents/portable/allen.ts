import { asObject, isObject, type JsonObject } from "../../platform/json.ts";
import { product } from "../../platform/product.ts";
import { DEFAULT_MODEL } from "../../providers/index.ts";
import { claudeModel } from "./models.ts";

/** One agent or team of a bundle, and what has been changed in it so far. */
export type BundleEntry = { fields: JsonObject; notes: string[] };

/** Allen's name for the Design team. */
const DESIGN = "d";

export function translateTeam({ fields }: BundleEntry): void {
  if (fields.name === DESIGN) fields.name = "design";
  if (fields.parentTeamName === DESIGN) fields.parentTeamName = "design";
}

export function translateAgent({ fields, notes }: BundleEntry): void {
  if (fields.teamName === DESIGN) {
    fields.teamName = "design";
    notes.push('teamName: "d" becomes "design".');
  }
  if (fields.provider === "claude-cli") fields.provider = "claude";

  const { model: alias, provider = "claude" } = fields;
  if (provider === "claude" && typeof alias === "string") {
    const model = claudeModel(alias) ?? (alias === "inherit" ? DEFAULT_MODEL.model : alias);
    if (model !== alias) notes.push(`model: "${alias}" becomes ${model}.`);
    fields.model = model;
  }

  const { allen, ...others } = asObject(fields.disabledMcpTools);
  const lists = [allen, fields.disabledAllenMcpTools].filter((list) => list !== undefined && list !== null);
  // Rules of the wrong shape stay as they are, so that the agent is refused and not imported without them.
  if (lists.length === 0 || !isObject(fields.disabledMcpTools ?? {})) return;
  const disabled = [others[product.name] ?? [], ...lists].flat();
  fields.disabledMcpTools = { ...others, ...(disabled.length > 0 && { [product.name]: disabled }) };
  if (disabled.length > 0) notes.push(`disabledMcpTools: those of "allen" now count for "${product.name}".`);
}
