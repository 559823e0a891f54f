import type { ReactNode } from "react";
import { Section } from "../../ui/page.tsx";
import type { Server } from "../queries.ts";
import { AgentsReview } from "./agents-review.tsx";
import { ApprovalRules } from "./approval-rules.tsx";
import { Audience } from "./audience.tsx";
import { CredentialsReview } from "./credentials-review.tsx";
import { DataFlow, Retention } from "./data-flow.tsx";
import { Provenance } from "./provenance.tsx";
import { Reach } from "./reach.tsx";
import { SideEffects } from "./side-effects.tsx";
import { ToolChanges } from "./tool-changes.tsx";

const questions = [
  { title: "Source", description: "Where does it come from?", Reply: Provenance },
  { title: "Reach", description: "What does it run, and what can that reach?", Reply: Reach },
  { title: "Credentials", description: "Which does it get, and whose are they?", Reply: CredentialsReview },
  { title: "Side effects", description: "Which tools can change data, or are unsafe to repeat?", Reply: SideEffects },
  { title: "Approval", description: "Which calls wait for a person, and for whom?", Reply: ApprovalRules },
  { title: "Changes", description: "What if the server changes a tool?", Reply: ToolChanges },
  { title: "Access", description: "Who can use it?", Reply: Audience },
  { title: "Agents", description: "Which use it, and with which tools?", Reply: AgentsReview },
  { title: "Data", description: "Does data leave the organization?", Reply: DataFlow },
  { title: "Retention", description: "Are arguments and results kept?", Reply: Retention },
];

/** What to know before trusting a server. A passed test says none of it. */
export function ReviewTab({ server }: { server: Server }): ReactNode {
  return (
    <div>
      {questions.map(({ Reply, ...question }) => (
        <Section key={question.title} {...question}>
          <Reply server={server} />
        </Section>
      ))}
    </div>
  );
}
