import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { refreshAgents, useAgents } from "../../agents/queries.ts";
import { api, unwrap } from "../../api/client.ts";
import { count, someOf } from "../../lib/format.ts";
import { Button } from "../../ui/button.tsx";
import { FormError } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
import { PickList } from "../../ui/pick-list.tsx";

/** For servers that were just added: no agent has them until it is given them. */
export function AgentsOffer({ serverNames }: { serverNames: string[] }): ReactNode {
  const [chosen, setChosen] = useState<string[]>();
  const give = useMutation({
    mutationFn: (agentNames: string[]) =>
      unwrap(api.agents["bulk-servers"].$post({ json: { agentNames, serverNames } })).finally(refreshAgents),
    onSuccess: () => setChosen(undefined),
  });
  const all = useAgents().data ?? [];
  const having = all.filter(({ externalMcpServers }) => serverNames.every((name) => externalMcpServers.includes(name)));
  const others = all.filter((agent) => agent.canManage && !having.includes(agent));
  if (serverNames.length === 0 || (others.length === 0 && give.isIdle)) return null;
  const subject = serverNames.length === 1 ? "this server" : "these servers";

  if (chosen === undefined) {
    const offer = others.length > 0 && <Button onClick={() => setChosen([])}>Give to agents</Button>;
    return (
      <Notice tone={having.length > 0 ? "good" : "neutral"} action={offer}>
        {having.length > 0
          ? `Given to ${someOf(having.map(({ displayName }) => displayName))}.`
          : `No agent has ${subject} yet.`}
        {give.data?.skipped.map(({ name, message }) => (
          <p key={name}>
            Skipped {name}: {message}
          </p>
        ))}
      </Notice>
    );
  }

  return (
    <section aria-label="Give to agents" className="flex flex-col gap-3 rounded-lg border bg-sunken p-3">
      <p className="text-muted">
        They get every tool of {subject}, under the same approvals. You can narrow that on each agent's page.
      </p>
      <PickList
        label="Agents"
        find="Find an agent"
        options={others.map(({ name, displayName }) => ({ id: name, label: displayName, description: name }))}
        value={chosen}
        onValue={setChosen}
      />
      <FormError error={give.error} />
      <div className="flex flex-wrap gap-2">
        <Button
          variant="primary"
          disabled={chosen.length === 0}
          pending={give.isPending}
          onClick={() => give.mutate(chosen)}
        >
          Give to {chosen.length > 0 ? count(chosen.length, "agent") : "agents"}
        </Button>
        <Button variant="ghost" autoFocus onClick={() => setChosen(undefined)}>
          Cancel
        </Button>
      </div>
    </section>
  );
}
