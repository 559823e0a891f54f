import type { ExecutionEvent } from "../../../workers/executions/schemas.ts";
import { note, oneLine, type Style, write } from "../../client/output.ts";

const QUOTED_LENGTH = 160;

function brief(text: string): string {
  const line = oneLine(text);
  return line.length > QUOTED_LENGTH ? `${line.slice(0, QUOTED_LENGTH)}…` : line;
}

/** Prints the model's words on standard output as they come, and what it does on standard error. */
export class Transcript {
  readonly #write: (text: string) => void;
  readonly #toolByCall = new Map<string, string>();
  /** What has been printed of the turn under way. */
  #said = "";
  #lastTurn = "";

  constructor({ withWords }: { withWords: boolean }) {
    this.#write = withWords ? write : () => {};
  }

  show(event: ExecutionEvent): void {
    switch (event.type) {
      case "delta":
        if (event.kind === "text") this.#say(event.text);
        break;
      case "turn.started":
        if (this.#said !== "") this.#tell("The turn starts over.", "yellow");
        break;
      case "turn.failed":
        this.#tell(`${event.message} It will try again.`, "yellow");
        break;
      case "turn.finished":
        this.#finishTurn(event);
        break;
      case "call.finished": {
        const name = this.#toolByCall.get(event.callId);
        if (event.outcome === "ok") this.#tell(`← ${name} (${event.durationMs} ms)`);
        else this.#tell(`← ${name}: ${event.outcome}. ${brief(event.text)}`, "yellow");
        break;
      }
      case "child.started":
        this.#tell(`Started ${event.name}: ${event.executionId}`);
        break;
      case "artifact":
        this.#tell(`Saved ${event.artifact.name}.`);
        break;
      case "log":
        this.#tell(event.message, event.level === "info" ? "dim" : "yellow");
        break;
      case "ended":
        this.endLine();
        if (event.output && event.output.trim() !== this.#lastTurn.trim()) this.#write(`${event.output}\n`);
    }
  }

  endLine(): void {
    if (this.#said !== "" && !this.#said.endsWith("\n")) this.#write("\n");
    this.#said = "";
  }

  #finishTurn({ turn, parts }: Extract<ExecutionEvent, { type: "turn.finished" }>): void {
    // Deltas are dropped when their turn ends, so some or all of them may never have come.
    this.#lastTurn = parts.map((part) => (part.type === "text" ? part.text : "")).join("");
    this.#say(this.#lastTurn.slice(this.#said.length));
    this.endLine();
    for (const [at, { name, input }] of parts.filter((part) => part.type === "call").entries()) {
      this.#toolByCall.set(`${turn}.${at}`, name);
      this.#tell(`→ ${name} ${brief(input)}`);
    }
  }

  #say(text: string): void {
    this.#said += text;
    this.#write(text);
  }

  #tell(line: string, style: Style = "dim"): void {
    this.endLine();
    note(line, style);
  }
}
