import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { AgentLink } from "../agents/agent-link.tsx";
import { WayIn } from "../executions/execution-link.tsx";
import { count, duration, timeFormats } from "../lib/format.ts";
import { parseExact, pretty } from "../lib/json.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { buttonClass } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { CopyField } from "../ui/copy-field.tsx";
import { Dialog, DialogActions } from "../ui/dialog.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { CallOutcome } from "./call-list.tsx";
import { decisionOf, wayOf } from "./labels.ts";
import { type CallDetail, useCall } from "./queries.ts";
import { from } from "./search.ts";

/** Cutting, or masking a number, leaves text that is no longer JSON. */
function indented(text: string): string {
  try {
    return pretty(parseExact(text));
  } catch {
    return text;
  }
}

function Payload({ title, payload }: { title: string; payload: CallDetail["result"] }): ReactNode {
  if (payload === null) return null;
  const { text, isCut } = payload;
  return <CodeBlock title={isCut ? `${title}, cut at the limit` : title} text={indented(text)} json={!isCut} />;
}

function Details({ call }: { call: CallDetail }): ReactNode {
  const { serverName, toolName, executionId } = call;
  return (
    <>
      <Facts>
        <Fact label="Outcome">
          <CallOutcome call={call} />
          {call.errorCode && <code className="ml-2 text-muted text-xs">{call.errorCode}</code>}
        </Fact>
        <Fact label="Decision">{decisionOf(call)}</Fact>
        <Fact label="Server">{serverName}</Fact>
        <Fact label={call.method === "prompts/get" ? "Prompt" : "Tool"} code>
          {toolName}
        </Fact>
        <Fact label="Method" code>
          {call.method}
        </Fact>
        <Fact label="Member">{call.memberName}</Fact>
        <Fact label="Through">
          {executionId ? <WayIn executionId={executionId} memberId={call.memberId} /> : wayOf(call)}
        </Fact>
        <Fact label="Agent">{call.agentName && <AgentLink name={call.agentName}>{call.agentName}</AgentLink>}</Fact>
        <Fact label="Time">
          {timeFormats.dayAndSecond.format(new Date(call.at))}, after {duration(call.durationMs)}
        </Fact>
        <Fact label="Size">
          {count(call.requestBytes, "byte")} in, {count(call.responseBytes, "byte")} out
        </Fact>
      </Facts>
      {call.requestId && <CopyField label="Request id" value={call.requestId} />}
      <Payload title="Arguments" payload={call.arguments} />
      <Payload title="Result" payload={call.result} />
      {!call.hasPayloads && call.decision === "allow" && (
        <p className="text-muted">
          The arguments and the result were not kept. The server's owner can turn that on in its settings.
        </p>
      )}
      {toolName && (
        <DialogActions>
          <Link from={from} search={{ server: serverName ?? undefined, tool: toolName }} className={buttonClass()}>
            Show calls like this
          </Link>
        </DialogActions>
      )}
    </>
  );
}

function LoadedDetails({ id }: { id: string }): ReactNode {
  return <QueryView query={useCall(id)}>{(call) => <Details call={call} />}</QueryView>;
}

export function CallDialog(): ReactNode {
  const [{ call: id }, go] = useSearchState(from);
  const close = (): void => go({ call: undefined });
  return (
    <Dialog open={id !== undefined} onClose={close} title="Call" wide>
      {id && <LoadedDetails id={id} />}
    </Dialog>
  );
}
