import { ClipboardList, LogIn, type LucideIcon, MessageCircleQuestionMark, Stamp } from "lucide-react";
import type { ReactNode } from "react";
import type { Wait } from "../../workers/executions/schemas.ts";
import { ApprovalLink, ToolOfServer } from "../approvals/approval-row.tsx";
import { ArgumentsView } from "../approvals/arguments-view.tsx";
import { DecisionForm } from "../approvals/decision-form.tsx";
import { approversOf, stateOf } from "../approvals/labels.ts";
import { type Approval, useApproval, useDecide } from "../approvals/queries.ts";
import { buttonClass } from "../ui/button.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Publication } from "../workspaces/publication.tsx";
import { PlanForm, QuestionForm } from "./answer-forms.tsx";
import { ExecutionLink } from "./execution-link.tsx";
import { type Execution, useExecution } from "./queries.ts";

type WaitOf<Kind> = Extract<Wait, { kind: Kind }>;

const looks: Record<Wait["kind"], { icon: LucideIcon; title: string }> = {
  approval: { icon: Stamp, title: "Approval needed" },
  login: { icon: LogIn, title: "Login needed" },
  question: { icon: MessageCircleQuestionMark, title: "A question for you" },
  plan: { icon: ClipboardList, title: "A plan for you to review" },
};

function Decision({ approval }: { approval: Approval }): ReactNode {
  const decide = useDecide(approval.id);
  if (approval.canDecide) return <DecisionForm approval={approval} decide={decide} />;
  const { label, tone } = stateOf(approval);
  if (approval.status !== "pending") return <Notice tone={tone}>{label}. The run goes on in a moment.</Notice>;
  return (
    <Notice tone={tone} title={`Waits for ${approversOf(approval)}`}>
      Only this server's approvers can decide, and they have been told. The run then goes on by itself.
    </Notice>
  );
}

function ApprovalWait({ wait }: { wait: WaitOf<"approval"> }): ReactNode {
  return (
    <QueryView query={useApproval(wait.approvalId)}>
      {(approval) => (
        <>
          <div>
            <p className="text-md">
              <ToolOfServer {...wait} />
            </p>
            <p className="text-muted">
              {approval.explanation}{" "}
              <ApprovalLink id={approval.id} className="link">
                Details
              </ApprovalLink>
            </p>
          </div>
          <ArgumentsView text={approval.argumentsText} />
          <Publication approval={approval} />
          <Decision approval={approval} />
        </>
      )}
    </QueryView>
  );
}

function LoginWait({ wait }: { wait: WaitOf<"login"> }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <p className="flex-1 basis-56">
        It needs your login to <strong className="font-medium">{wait.serverName}</strong>, and goes on by itself
        afterwards.
      </p>
      <a href={wait.url} target="_blank" rel="noopener" className={`${buttonClass("primary")} max-sm:w-full`}>
        Log in
      </a>
    </div>
  );
}

function Body({ wait }: { wait: Wait }): ReactNode {
  if (wait.kind === "approval") return <ApprovalWait wait={wait} />;
  if (wait.kind === "login") return <LoginWait wait={wait} />;
  return (
    <>
      <Markdown text={wait.text} />
      {wait.kind === "plan" ? <PlanForm wait={wait} /> : <QuestionForm wait={wait} />}
    </>
  );
}

function Descendant({ id }: { id: string }): ReactNode {
  const { data } = useExecution(id);
  return <ExecutionLink id={id}>From {data?.agentName ?? data?.workflowName ?? "a child"}</ExecutionLink>;
}

function keyOf(wait: Wait): string {
  if (wait.kind === "login") return wait.serverId;
  return wait.kind === "approval" ? wait.approvalId : `${wait.executionId}/${wait.node}`;
}

/** What an execution, or a descendant of it, needs from a person, each with the means to give it. */
export function Waits({ execution }: { execution: Pick<Execution, "id" | "waitingFor"> }): ReactNode {
  // Several calls can wait for the same login.
  const waits = new Map(execution.waitingFor?.map((wait) => [keyOf(wait), wait]));
  return [...waits].map(([key, wait]) => {
    const { icon: Icon, title } = looks[wait.kind];
    const heading = ("title" in wait && wait.title) || title;
    return (
      <section key={key} aria-label={heading} className="min-w-0 overflow-hidden rounded-lg border border-warn/35">
        <div className="flex min-h-10 flex-wrap items-center gap-x-2 bg-warn-soft px-4 py-2">
          <Icon className="text-warn" />
          <h2 className="flex-1 font-medium">{heading}</h2>
          {wait.executionId !== execution.id && <Descendant id={wait.executionId} />}
        </div>
        <div className="flex flex-col gap-4 p-4 max-sm:px-3">
          <Body wait={wait} />
        </div>
      </section>
    );
  });
}
