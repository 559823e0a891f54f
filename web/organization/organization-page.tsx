import { useMutation } from "@tanstack/react-query";
import { Download, LogOut } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMe } from "../accounts/queries.ts";
import { api, unwrap } from "../api/client.ts";
import { saveJson } from "../api/download.ts";
import { OwnLimits } from "../operator/own-limits.tsx";
import { Button } from "../ui/button.tsx";
import { Page, Section } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { toastError } from "../ui/toast.tsx";
import { DeleteOrganization } from "./delete-organization.tsx";
import { NameForm, Policies, RetentionForm } from "./organization-settings.tsx";
import { useOrganization } from "./queries.ts";
import { RemovalDialog } from "./removal-dialog.tsx";
import { useIsAdmin } from "./roles.tsx";

async function downloadExport(): Promise<void> {
  const request = api.organization.export.$get();
  const exported = await unwrap(request);
  saveJson(await request, exported);
}

function ExportButton(): ReactNode {
  const download = useMutation({ mutationFn: downloadExport, onError: toastError });
  return (
    <Button icon={Download} className="self-start" pending={download.isPending} onClick={() => download.mutate()}>
      Export configuration
    </Button>
  );
}

function LeaveButton(): ReactNode {
  const { member, user } = useMe();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={LogOut} className="self-start" onClick={() => setOpen(true)}>
        Leave organization
      </Button>
      <RemovalDialog open={open} member={{ ...user, id: member.id }} onClose={() => setOpen(false)} />
    </>
  );
}

export function OrganizationPage(): ReactNode {
  const isOwner = useMe().member.role === "owner";
  const isAdmin = useIsAdmin();
  const description = isAdmin ? "Settings that apply to every member." : "Only admins can change these settings.";
  return (
    <Page title="Organization" description={description}>
      <QueryView query={useOrganization()}>
        {(organization) => (
          <div>
            <Section title="General" description="Members see the name in invitations, and when they connect a client.">
              <NameForm organization={organization} />
            </Section>
            <Section title="Policies" description="What only admins may do. Existing servers stay as they are.">
              <Policies organization={organization} />
            </Section>
            <Section title="Retention" description="How long calls and changes stay on the Activity page.">
              <RetentionForm organization={organization} />
            </Section>
            {isAdmin && (
              <Section title="Limits" description="The operator of this Patchbay sets these. Ask them for more.">
                <OwnLimits />
              </Section>
            )}
            {isOwner && (
              <Section title="Export" description="Members, servers and settings as a JSON file, without secrets.">
                <ExportButton />
              </Section>
            )}
            <Section title="Leave" description="Your access ends, and your records go to a member whom you choose.">
              <LeaveButton />
            </Section>
            {isOwner && (
              <Section title="Delete" description="Erases the organization with all that it stored, for everyone.">
                <DeleteOrganization organization={organization} />
              </Section>
            )}
          </div>
        )}
      </QueryView>
    </Page>
  );
}
