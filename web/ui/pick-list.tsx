import { type ReactNode, useState } from "react";
import { matches } from "../lib/matches.ts";
import { Choice, ChoiceGroup } from "./choice.tsx";
import { NoMatchLine } from "./empty-state.tsx";
import { TextField } from "./field.tsx";
import { ignoreEnter } from "./filter-input.tsx";
import { usePaged } from "./rows.tsx";

const FILTER_FROM = 8;

type Props = {
  label: string;
  /** The label of the filter that a long list gets. */
  find: string;
  options: { id: string; label: string; description: string }[];
  value: string[];
  onValue(value: string[]): void;
  error?: string;
};

/** Checkboxes for choosing any number out of many. */
export function PickList({ label, find, options, value, onValue, error }: Props): ReactNode {
  const [filter, setFilter] = useState("");
  const { shown, more } = usePaged(options.filter((option) => matches(filter, option.label, option.description)));
  const toggle = (id: string): void =>
    onValue(value.includes(id) ? value.filter((each) => each !== id) : [...value, id]);
  return (
    <>
      {options.length > FILTER_FROM && (
        <TextField label={find} value={filter} onValue={setFilter} onKeyDown={ignoreEnter} />
      )}
      <ChoiceGroup label={`${label} (${value.length} chosen)`} error={error}>
        <div className="max-h-72 divide-y overflow-y-auto">
          {shown.map(({ id, ...texts }) => (
            <Choice key={id} type="checkbox" {...texts} checked={value.includes(id)} onChange={() => toggle(id)} />
          ))}
          {shown.length === 0 && <NoMatchLine filter={filter} onClear={() => setFilter("")} />}
          {more}
        </div>
      </ChoiceGroup>
    </>
  );
}
