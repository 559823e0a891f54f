import { redirect } from "@tanstack/react-router";
import { safeNext } from "../../workers/accounts/next-path.ts";
import { needsSignIn } from "../api/errors.ts";
import { lastOrganization, rememberOrganization } from "./last-organization.ts";
import { loadMe, loadSession, type Me, type Session, setupRequired } from "./queries.ts";

// What each route checks before it loads. The API decides what is allowed; these only choose the page.

type Membership = Session["organizations"][number];

function openedBy(session: Session | null): Membership[] {
  return session?.organizations.filter(({ needsSso }) => !needsSso) ?? [];
}

export async function sendHome(): Promise<never> {
  const opened = await requireSignedIn(undefined);
  const active = opened.filter(({ isSuspended }) => !isSuspended);
  const { id } = active.find((each) => each.id === lastOrganization()) ?? active[0] ?? opened[0];
  throw redirect({ to: "/o/$organizationId", params: { organizationId: id }, replace: true });
}

/** Returns the organizations that the session opens. */
export async function requireSignedIn(next: string | undefined): Promise<[Membership, ...Membership[]]> {
  const session = await loadSession();
  const [first, ...others] = openedBy(session);
  if (first !== undefined) return [first, ...others];
  throw redirect({ to: "/sign-in", search: { next, organization: session?.organizations[0]?.id }, replace: true });
}

export async function requireSetupPending(): Promise<void> {
  if (!(await setupRequired())) throw redirect({ to: "/", replace: true });
}

export async function requireSignedOut({
  next,
  organization,
}: {
  next?: string;
  organization?: string;
}): Promise<void> {
  if (await setupRequired()) throw redirect({ to: "/setup", replace: true });
  if (!openedBy(await loadSession()).some(({ id }) => id === (organization ?? id))) return;
  // A new document, since `next` may be one of the Worker's addresses.
  throw redirect({ href: afterSignIn(next, organization), replace: true, reloadDocument: true });
}

export function afterSignIn(next: string | undefined, organization: string | undefined): string {
  return safeNext(next ?? (organization && `/o/${organization}`));
}

export async function requireMember(organization: string, next: string): Promise<{ me: Me }> {
  try {
    const me = await loadMe(organization);
    rememberOrganization(organization);
    return { me };
  } catch (error) {
    throw needsSignIn(error) ? redirect({ to: "/sign-in", search: { organization, next }, replace: true }) : error;
  }
}
