import { type ReactNode, useId } from "react";
import { cx } from "../../lib/cx.ts";
import { Checkbox } from "../../ui/checkbox.tsx";

type Props = {
  /** Its name for assistive technology. The children are what is seen, and may say more. */
  label: string;
  checked: boolean;
  onChecked(checked: boolean): void;
  className: string;
  children: ReactNode;
};

export function CheckRow({ label, checked, onChecked, className, children }: Props): ReactNode {
  const id = useId();
  return (
    <label htmlFor={id} className={cx("flex min-w-0 cursor-pointer items-center gap-2.5 py-1.5 pl-3", className)}>
      <Checkbox id={id} aria-label={label} checked={checked} onChecked={onChecked} />
      {children}
    </label>
  );
}
