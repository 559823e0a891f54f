import type { ReactNode } from "react";
import { useMe } from "../../accounts/queries.ts";
import { ClientSetup } from "../../connect/client-setup.tsx";
import { clients } from "../../connect/clients.ts";
import { KeyList } from "../../keys/key-list.tsx";
import { useKeys } from "../../keys/queries.ts";
import { CopyField } from "../../ui/copy-field.tsx";
import { ListSection } from "../../ui/list-section.tsx";
import { Section } from "../../ui/page.tsx";
import { Tabs } from "../../ui/tabs.tsx";

type Choice = { client?: string; method?: string };
type Props = { name: string; choice: Choice; onChoice(choice: Choice): void };

export function AgentConnect({ name, choice, onChoice }: Props): ReactNode {
  const url = `${useMe().publicUrl}/mcp/agents/${name}`;
  const client = clients.find(({ id }) => id === choice.client) ?? clients[0];
  const keys = useKeys().data?.filter(({ agent }) => agent === name) ?? [];
  return (
    <>
      <div>
        <Section title="Endpoint" description="It offers this agent's tools, and no others.">
          <CopyField label="Endpoint URL" value={url} hint="Any client that supports OAuth needs nothing but this." />
        </Section>
        <Section
          title="Client"
          description="A key made here acts as you, and stays inside the agent's boundary on every endpoint."
        >
          <Tabs label="Client" tabs={clients} value={client.id} onChange={(client) => onChoice({ client })}>
            <ClientSetup
              client={client}
              name={name}
              url={url}
              agent={name}
              method={choice.method === "browser" ? "browser" : "key"}
              onMethod={(method) => onChoice({ method })}
            />
          </Tabs>
        </Section>
      </div>
      {keys.length > 0 && (
        <ListSection title="Your keys for it" description="Deleting the agent revokes them.">
          <KeyList keys={keys} />
        </ListSection>
      )}
    </>
  );
}
