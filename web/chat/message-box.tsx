import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from "react";
import { AgentIcon } from "../agents/agent-icon.tsx";
import { type Agent, useAgents } from "../agents/queries.ts";
import { matches } from "../lib/matches.ts";

type Props = { value: string; onValue(value: string): void; onEnter(): void };

const BEGUN_MENTION = /(?<=^|[\s(])@([\w-]{0,64})$/;
const MOST_SUGGESTIONS = 6;

/** A phone's keyboard has no other way to begin a line, and would cover the conversation if it opened by itself. */
const hasKeyboard = (): boolean => !matchMedia("(pointer: coarse)").matches;

function suggest(agents: Agent[], begun: string): Agent[] {
  const rank = ({ name }: Agent): number => (name === begun ? 0 : name.startsWith(begun) ? 1 : 2);
  const found = agents.filter(({ name, displayName }) => matches(begun, name, displayName));
  return found.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_SUGGESTIONS);
}

/** The text of a message, which completes an agent's name after "@". */
export function MessageBox({ value, onValue, onEnter }: Props): ReactNode {
  const id = useId();
  const ref = useRef<HTMLTextAreaElement>(null);
  const agents = useAgents().data ?? [];
  const [caret, setCaret] = useState(0);
  const [active, setActive] = useState(0);
  const [isDismissed, setDismissed] = useState(false);
  const begun = isDismissed ? undefined : BEGUN_MENTION.exec(value.slice(0, caret))?.[1];
  const suggestions = begun === undefined ? [] : suggest(agents, begun.toLowerCase());
  const chosen = suggestions[active] ?? suggestions[0];

  function complete({ name }: Agent): void {
    if (ref.current === null) return;
    ref.current.setRangeText(`${name} `, caret - (begun?.length ?? 0), caret, "end");
    setCaret(ref.current.selectionStart);
    onValue(ref.current.value);
  }

  function actionOf({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    if (shiftKey) return undefined;
    if (chosen === undefined) return key === "Enter" && hasKeyboard() ? onEnter : undefined;
    if (key === "Enter" || key === "Tab") return () => complete(chosen);
    if (key === "Escape") return () => setDismissed(true);
    if (key !== "ArrowDown" && key !== "ArrowUp") return undefined;
    return () => setActive((active + (key === "ArrowUp" ? suggestions.length - 1 : 1)) % suggestions.length);
  }

  return (
    <div className="relative">
      {chosen && (
        <div
          id={id}
          role="listbox"
          aria-label="Agents"
          className="floating absolute inset-x-0 bottom-full mb-2 rounded-lg p-1"
        >
          {suggestions.map((agent) => (
            <button
              key={agent.id}
              id={`${id}-${agent.id}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={agent === chosen}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => complete(agent)}
              className="flex h-8 w-full items-center gap-2.5 rounded-md px-2 text-left hover:bg-hover/60 aria-selected:bg-hover max-sm:h-11"
            >
              <AgentIcon agent={agent} size="small" />
              <span className="max-w-2/3 shrink-0 truncate font-medium">@{agent.name}</span>
              <span className="truncate text-muted">{agent.description || agent.displayName}</span>
            </button>
          ))}
        </div>
      )}
      <textarea
        ref={ref}
        // biome-ignore lint/a11y/noAutofocus: writing is what the page is for
        autoFocus={hasKeyboard()}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={chosen && id}
        aria-activedescendant={chosen && `${id}-${chosen.id}`}
        placeholder="Write a message, or @ for an agent"
        value={value}
        onChange={({ target }) => {
          onValue(target.value);
          setCaret(target.selectionStart);
          setActive(0);
          setDismissed(false);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onBlur={() => setDismissed(true)}
        onKeyDown={(event) => {
          const action = event.nativeEvent.isComposing ? undefined : actionOf(event);
          if (action) event.preventDefault();
          action?.();
        }}
        className="field-sizing-content block max-h-[35dvh] min-h-12 w-full resize-none px-3.5 pt-3 pb-1 text-md/6 outline-none placeholder:text-muted max-sm:text-base"
      />
    </div>
  );
}
