// The dashboard asks this too, so it imports nothing of the Worker's.

const CODE = /```[\s\S]*?```|`[^`\n]*`/g;
/** Not a part of an e-mail address, a host or a package's name. */
const MENTION = /(?<=^|[\s(])@([a-z0-9][\w-]{0,63})(?![\p{L}\p{N}_@/-]|\.\w)/giu;

/** The first @name, outside code, that is an agent's. */
export function mentionIn(text: string, isAgent: (name: string) => boolean): string | undefined {
  for (const [, name = ""] of text.replace(CODE, " ").matchAll(MENTION)) {
    if (isAgent(name.toLowerCase())) return name.toLowerCase();
  }
  return undefined;
}
