import { ExternalLink as Icon } from "lucide-react";
import type { ReactNode } from "react";

/** Opens in a new tab, so that a half-filled form stays. */
export function ExternalLink({ href }: { href: string }): ReactNode {
  return (
    <a href={href} target="_blank" rel="noreferrer" className="link">
      {href.replace(/^https:\/\//, "")}
      <Icon className="mb-0.5 ml-1 inline size-3" />
    </a>
  );
}
