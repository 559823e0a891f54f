import { type ReactNode, useId } from "react";
import { Choice, ChoiceGroup } from "../ui/choice.tsx";
import { protectionLabels } from "./labels.ts";
import { useServerPolicy } from "./policy.ts";
import type { Server } from "./queries.ts";

type Protection = Server["protection"];

const options: { value: Protection; description: string }[] = [
  { value: "external", description: "Someone else runs it. By default, each call waits for approval." },
  { value: "secure", description: "You trust it with your data. By default, calls run without asking." },
];

export function ProtectionField({
  value,
  onValue,
}: {
  value: Protection;
  onValue(value: Protection): void;
}): ReactNode {
  const name = useId();
  const { mayMarkSecure } = useServerPolicy();
  return (
    <div className="flex flex-col gap-1.5">
      <ChoiceGroup label="Protection">
        {options.map((option) => (
          <Choice
            key={option.value}
            type="radio"
            name={name}
            label={protectionLabels[option.value]}
            description={option.description}
            checked={value === option.value}
            disabled={option.value === "secure" && !mayMarkSecure}
            onChange={() => onValue(option.value)}
          />
        ))}
      </ChoiceGroup>
      {!mayMarkSecure && <p className="text-muted text-xs/4.5">Here only admins may mark servers secure.</p>}
    </div>
  );
}
