import type { ReactNode } from "react";
import { PickList } from "../ui/pick-list.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { useMembers } from "./queries.ts";

type Props = {
  label: string;
  /** The id of a member who is not offered. */
  except?: string;
  value: string[];
  onValue(value: string[]): void;
  error?: string;
};

export function MemberPicker({ except, ...rest }: Props): ReactNode {
  return (
    <QueryView query={useMembers()}>
      {(members) => {
        const options = members
          .filter(({ id }) => id !== except)
          .map(({ id, name, email }) => ({ id, label: name, description: email }));
        if (options.length === 0) return <p className="text-muted">Nobody else is a member yet.</p>;
        return <PickList find="Find a member" options={options} {...rest} />;
      }}
    </QueryView>
  );
}
