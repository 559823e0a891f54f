import { type ReactNode, useState } from "react";
import { useMembers } from "../organization/queries.ts";
import { Select, TextField } from "../ui/field.tsx";
import { ranges } from "./labels.ts";
import { useFilters } from "./search.ts";

export type Option = { id: string; label: string };
type Props = {
  label: string;
  all: string;
  options: Option[];
  value: string | undefined;
  /** For a value in the address that is no longer among the options. By default, the value itself. */
  gone?: string;
  onChange(value: string | undefined): void;
};

export function Filter({ label, all, options, value = "", gone = value, onChange }: Props): ReactNode {
  const isGone = value !== "" && !options.some(({ id }) => id === value);
  return (
    <Select aria-label={label} value={value} onValue={(chosen) => onChange(chosen || undefined)}>
      {[{ id: "", label: all }, ...(isGone ? [{ id: value, label: gone }] : []), ...options].map((option) => (
        <option key={option.id} value={option.id}>
          {option.label}
        </option>
      ))}
    </Select>
  );
}

export function MemberFilter({ others = [] }: { others?: Option[] }): ReactNode {
  const [{ member }, filter] = useFilters();
  const { data } = useMembers();
  const options = [...(data ?? []).map(({ id, name }) => ({ id, label: name })), ...others];
  const gone = data ? "A former member" : "One member";
  return (
    <Filter
      label="Member"
      all="All members"
      {...{ options, gone }}
      value={member}
      onChange={(member) => filter({ member })}
    />
  );
}

/** The address holds an instant, and the field shows it in the viewer's time zone. */
function MomentField({ label, name }: { label: string; name: "from" | "to" }): ReactNode {
  const [search, filter] = useFilters();
  // The address follows a moment later, and writing its value back would wipe a date that is half typed.
  const [typed, setTyped] = useState<string>();
  function change(text: string): void {
    setTyped(text);
    filter({ range: "custom", [name]: new Date(text).toJSON() ?? undefined });
  }
  const time = new Date(search[name] ?? "");
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16);
  return (
    <TextField
      type="datetime-local"
      label={label}
      max="9999-12-31T23:59"
      value={typed ?? local ?? ""}
      onValue={change}
      onBlur={() => setTyped(undefined)}
    />
  );
}

export function TimeFilter(): ReactNode {
  const [{ range, from, to }, filter] = useFilters();
  const period = range ?? (from || to ? "custom" : undefined);
  return (
    <>
      <Filter
        label="Time"
        all="Any time"
        options={[...ranges, { id: "custom", label: "Between two times" }]}
        value={period}
        onChange={(range) => filter({ range, from: undefined, to: undefined })}
      />
      {period === "custom" && (
        <div className="col-span-full grid grid-cols-1 gap-2 sm:grid-cols-subgrid">
          <MomentField label="From" name="from" />
          <MomentField label="To" name="to" />
        </div>
      )}
    </>
  );
}
