import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { buttonClass } from "../ui/button.tsx";
import { from, useFilters } from "./search.ts";

export function PageLinks({ noun, next }: { noun: string; next: string | undefined }): ReactNode {
  const [search] = useFilters();
  const linkTo = (cursor: string | undefined, label: string): ReactNode => (
    <Link from={from} search={{ ...search, cursor }} className={buttonClass()}>
      {label}
    </Link>
  );
  return (
    <div className="flex justify-center gap-2 empty:hidden">
      {search.cursor && linkTo(undefined, `Newest ${noun}`)}
      {next && linkTo(next, `Older ${noun}`)}
    </div>
  );
}
