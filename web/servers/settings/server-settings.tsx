import type { ReactNode } from "react";
import { Section } from "../../ui/page.tsx";
import { ApprovalForm, ApproversForm } from "../approval/approval-forms.tsx";
import type { Server } from "../queries.ts";
import { CallsForm } from "./calls-form.tsx";
import { ConnectionForm } from "./connection-form.tsx";
import { DeleteServer } from "./delete-server.tsx";
import { GeneralForm } from "./general-form.tsx";
import { PresetSettings } from "./preset-settings.tsx";
import { ProgramForm } from "./program-form.tsx";
import { ReachForm } from "./reach-form.tsx";
import { SharingForm } from "./sharing-form.tsx";
import { LoggingForm, MonitoringForm } from "./watch-forms.tsx";

function Connection({ server }: { server: Server }): ReactNode {
  if (server.source?.kind === "preset") {
    return (
      <Section
        title="Connection"
        description="The preset decides what runs, and you how it signs in. Saving tests it again."
      >
        <PresetSettings server={server} source={server.source} />
      </Section>
    );
  }
  return server.type === "stdio" ? (
    <Section
      title="Program"
      description="What is started, and the credentials that it gets. Saving restarts and tests it."
    >
      <ProgramForm server={server} />
    </Section>
  ) : (
    <Section title="Connection" description="Where the server is, and how Patchbay signs in. Saving tests it again.">
      <ConnectionForm server={server} />
    </Section>
  );
}

export function ServerSettings({ server }: { server: Server }): ReactNode {
  return (
    <div>
      <Section title="General" description="For people only. Neither the title nor the description reaches a model.">
        <GeneralForm server={server} />
      </Section>
      <Connection server={server} />
      {server.type === "stdio" && (
        <Section title="Reach" description="What its process may see and connect to. Saving restarts and tests it.">
          <ReachForm server={server} />
        </Section>
      )}
      <Section
        title="Sharing"
        description="Who sees this server and may call it. Shared credentials are used by them all."
      >
        <SharingForm server={server} />
      </Section>
      <Section title="Calls" description="How far this server is trusted, and how long a call to it may take.">
        <CallsForm server={server} />
      </Section>
      <Section
        id="approval"
        title="Approval"
        description="A call that needs approval does not reach the server until a person says so."
      >
        <ApprovalForm server={server} />
      </Section>
      <Section title="Approvers" description="Who decides on this server's calls, and where.">
        <ApproversForm server={server} />
      </Section>
      <Section
        title="Monitoring"
        description="How often Patchbay checks this server, and what happens when its tools change."
      >
        <MonitoringForm server={server} />
      </Section>
      <Section title="Activity log" description="Who called which tool, and how it went, is always logged.">
        <LoggingForm server={server} />
      </Section>
      <Section title="Delete" description="Every client loses this server's tools at once.">
        <DeleteServer server={server} />
      </Section>
    </div>
  );
}
