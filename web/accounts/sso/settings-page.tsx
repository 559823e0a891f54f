import { Link } from "@tanstack/react-router";
import { ShieldCheck, Trash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, unwrap } from "../../api/client.ts";
import { count } from "../../lib/format.ts";
import { Button, buttonClass } from "../../ui/button.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { CopyField } from "../../ui/copy-field.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Page, Section } from "../../ui/page.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { useMe } from "../queries.ts";
import { OwnLink } from "./own-link.tsx";
import { ProviderForm } from "./provider-form.tsx";
import { refreshSso, useSsoSettings } from "./queries.ts";
import { Rules } from "./rules.tsx";

function RemoveButton(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Trash} className="self-start text-bad" onClick={() => setOpen(true)}>
        Remove single sign-on
      </Button>
      <ConfirmDialog
        open={open}
        onClose={() => setOpen(false)}
        title="Remove single sign-on?"
        action="Remove"
        onConfirm={() => unwrap(api.sso.$delete()).then(refreshSso)}
      >
        Members who have no password are locked out, until you set up the same provider again or make them a reset link.
      </ConfirmDialog>
    </>
  );
}

function Settings(): ReactNode {
  const isOwner = useMe().member.role === "owner";
  return (
    <QueryView query={useSsoSettings()}>
      {(settings) => (
        <div>
          <Section title="Provider" description="Any OpenID Connect provider. Only an owner can choose it.">
            <ProviderForm settings={settings} />
          </Section>
          {settings.provider && (
            <>
              <Section
                title="Your identity"
                description="Linking it tests the provider. Do that before you require it."
              >
                <OwnLink />
              </Section>
              <Section
                title="Members"
                description={`${settings.linkedMembers} of ${count(settings.members, "member")} can sign in through the provider.`}
              >
                <div className="max-w-xl">
                  <CopyField label="Sign-in link" value={settings.signInUrl} hint="Give it to your people." />
                </div>
                <Rules provider={settings.provider} />
              </Section>
              {isOwner && (
                <Section title="Remove" description="Members sign in with their passwords again.">
                  <RemoveButton />
                </Section>
              )}
            </>
          )}
        </div>
      )}
    </QueryView>
  );
}

export function SsoPage(): ReactNode {
  return (
    <Page title="Single sign-on" description="Let members sign in through your organization's own provider.">
      {useMe().member.role === "member" ? (
        <EmptyState
          icon={ShieldCheck}
          title="For admins only"
          action={
            <Link from="/o/$organizationId/settings/sso" to="/o/$organizationId/account" className={buttonClass()}>
              Go to Account
            </Link>
          }
        >
          You can link your own identity under Account.
        </EmptyState>
      ) : (
        <Settings />
      )}
    </Page>
  );
}
