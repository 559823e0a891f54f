/** What a model reads and a person does not see: controls, fillers, direction marks, tags, and unusual spaces. */
export const INVISIBLE = /((?:(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/gu;

/** In JSON's notation, so that JSON text keeps its value. */
export function escapeInvisible(line: string): string {
  const spell = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return line.replace(INVISIBLE, (run) => run.split("").map(spell).join(""));
}
