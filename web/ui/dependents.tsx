import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Fact } from "./facts.tsx";
import { NameChips } from "./name-chips.tsx";
import { QueryView } from "./query-view.tsx";
import { Skeleton } from "./skeleton.tsx";

/** A fact that names what depends on a record, or says that nothing does. */
export function Dependents({ label, names }: { label: string; names: string[] }): ReactNode {
  return (
    <Fact label={label}>
      <Names label={label} names={names} />
    </Fact>
  );
}

function Names({ label, names }: { label: string; names: string[] }): ReactNode {
  return names.length > 0 ? <NameChips label={label} names={names} first={8} /> : "None";
}

type Props<Item> = { label: string; among: UseQueryResult<Item[]>; where(item: Item): boolean | undefined };

/** The same, out of a list that has to be loaded. It never says "None" for one that could not be. */
export function DependentsAmong<Item extends { name: string }>({ label, among, where }: Props<Item>): ReactNode {
  return (
    <Fact label={label}>
      <QueryView query={among} skeleton={<Skeleton className="h-5 w-32" />}>
        {(items) => <Names label={label} names={items.filter(where).map(({ name }) => name)} />}
      </QueryView>
    </Fact>
  );
}
