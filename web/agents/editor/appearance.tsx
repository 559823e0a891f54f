import type { ReactNode } from "react";
import { Disclosure } from "../../ui/disclosure.tsx";
import { AGENT_COLORS, AGENT_ICONS, AgentIcon } from "../agent-icon.tsx";
import type { DraftProps } from "./draft.ts";

type Option = { label: string; value: string; picture: ReactNode };
type Props = { label: string; options: Option[]; value: string; onValue(value: string): void };

function Swatches({ label, options, value, onValue }: Props): ReactNode {
  return (
    <fieldset aria-label={label} className="flex min-w-0 flex-wrap gap-1">
      {options.map((option) => (
        <label
          key={option.value}
          title={option.label}
          className="relative grid size-9 place-items-center rounded-lg border-2 border-transparent outline-accent hover:border-line-strong has-checked:border-ink has-focus-visible:outline-2 max-sm:size-11"
        >
          {option.picture}
          <input
            type="radio"
            name={label}
            aria-label={option.label}
            checked={option.value === value}
            onChange={() => onValue(option.value)}
            className="absolute inset-0 cursor-pointer appearance-none outline-none"
          />
        </label>
      ))}
    </fieldset>
  );
}

/** An icon or a color from elsewhere stays until another is chosen. */
export function Appearance({ draft: { icon, color }, onEdit }: Omit<DraftProps, "error">): ReactNode {
  const colors = AGENT_COLORS.map(({ name, value }) => ({
    label: name,
    value,
    picture: <span className="size-6 rounded-md" style={{ background: value }} />,
  }));
  const icons = [...AGENT_ICONS.keys()].map((value) => ({
    label: value,
    value,
    picture: <AgentIcon agent={{ icon: value, color }} />,
  }));
  const title = (
    <span className="flex items-center gap-2">
      Icon and color <AgentIcon agent={{ icon, color }} size="small" />
    </span>
  );
  return (
    <Disclosure title={title}>
      <Swatches label="Color" options={colors} value={color} onValue={(color) => onEdit({ color })} />
      <Swatches label="Icon" options={icons} value={icon} onValue={(icon) => onEdit({ icon })} />
    </Disclosure>
  );
}
