import { Switch as BaseSwitch } from "@base-ui/react/switch";
import type { ReactNode } from "react";

type Props = { label: string; checked: boolean; disabled?: boolean; onChange(checked: boolean): void };

/** A row of a `panel divide-y` list: a setting, what it does, and its switch. */
export function SwitchRow({ effect, ...rest }: Props & { effect: string }): ReactNode {
  return (
    <li className="flex items-center justify-between gap-6 px-4 py-3">
      <div>
        <p className="font-medium">{rest.label}</p>
        <p className="text-muted text-xs/4.5">{effect}</p>
      </div>
      <Switch {...rest} />
    </li>
  );
}

export function Switch({ label, checked, disabled, onChange }: Props): ReactNode {
  return (
    <BaseSwitch.Root
      aria-label={label}
      checked={checked}
      disabled={disabled}
      onCheckedChange={onChange}
      className="relative inline-flex h-4.5 w-8 shrink-0 cursor-pointer rounded-full bg-off p-0.5 motion-safe:transition-colors before:absolute before:-inset-1.5 data-disabled:cursor-default data-checked:bg-primary data-disabled:opacity-50 max-sm:before:-inset-y-3.25"
    >
      <BaseSwitch.Thumb className="size-3.5 rounded-full bg-on-fill shadow-sm data-checked:translate-x-3.5 motion-safe:transition-transform" />
    </BaseSwitch.Root>
  );
}
