import { styleText } from "node:util";
import { escapeInvisible } from "../../workers/platform/invisible.ts";

// Everything that a command prints passes through here, so no text from outside can steer the terminal.

export type Style = "bold" | "dim" | "green" | "yellow" | "red";

/** Controls other than tab and newline, and the marks that reorder text. */
const STEERING = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Spells out what a terminal would obey. The notation is JSON's, so JSON text keeps its value. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(STEERING, escapeInvisible);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Coloured only on a terminal, and never under NO_COLOR. */
export function styled(stream: NodeJS.WriteStream, text: string, style?: Style): string {
  return style ? styleText(style, printable(text), { stream }) : printable(text);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A part of the command's result, with no line end. */
export function write(text: string): void {
  process.stdout.write(printable(text));
}

/** A line of the command's result. */
export function print(text: string, style?: Style): void {
  process.stdout.write(`${styled(process.stdout, text, style)}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** A line for the person, on standard error, where it stays out of a script's way. */
export function note(text: string, style?: Style): void {
  process.stderr.write(`${styled(process.stderr, text, style)}\n`);
}
