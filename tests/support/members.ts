import { created, type Patchbay, type Reply, readReply } from "./patchbay.ts";

type Api = (method: string, path: string, body?: unknown) => Promise<Reply>;

export type TestMember = {
  /** The member's id. */
  id: string;
  userId: string;
  organizationId: string;
  name: string;
  email: string;
  password: string;
  /** Has both scopes. */
  apiKey: string;
  /** The value of a `Cookie` header. */
  cookie: string;
  /** Calls the API with `apiKey`. */
  api: Api;
};

type Person = { name?: string; email?: string };

/** Calls the API with exactly these headers, and follows no redirect. */
export function apiWith({ url }: Pick<Patchbay, "url">, headers: Record<string, string> = {}): Api {
  return async (method, path, body) => {
    const type: Record<string, string> = body === undefined ? {} : { "content-type": "application/json" };
    const text = typeof body === "string" ? body : JSON.stringify(body);
    return readReply(
      await fetch(url + path, { method, headers: { ...type, ...headers }, body: text, redirect: "manual" }),
    );
  };
}

/** Calls the API as the dashboard does. */
export function apiWithCookie(patchbay: Patchbay, cookie: string, organizationId?: string): Api {
  const organization: Record<string, string> = organizationId ? { "x-patchbay-organization": organizationId } : {};
  return apiWith(patchbay, { cookie, origin: patchbay.url, ...organization });
}

/** The cookies that a reply sets, as the value of a `Cookie` header. */
export function cookieOf({ headers }: { headers: Headers }): string {
  return headers
    .getSetCookie()
    .map((cookie) => cookie.split(";")[0])
    .join("; ");
}

let people = 0;

function newPerson({ name, email }: Person) {
  const number = ++people;
  return {
    name: name ?? `Member ${number}`,
    email: email ?? `member-${number}@example.com`,
    password: `the password of member ${number}`,
  };
}

async function describe(patchbay: Patchbay, password: string, apiKey: string, cookie: string): Promise<TestMember> {
  const api = apiWith(patchbay, { authorization: `Bearer ${apiKey}` });
  const { member, user, organization } = (await api("GET", "/api/me")).body;
  const ids = { id: member.id, userId: user.id, organizationId: organization.id };
  return { ...ids, name: user.name, email: user.email, password, apiKey, cookie, api };
}

/** Invites someone new and accepts for them. They join the organization of `inviter`, by default the operator's. */
export async function addMember(
  patchbay: Patchbay,
  { role = "member", inviter = patchbay, ...person }: Person & { role?: string; inviter?: { api: Api } } = {},
): Promise<TestMember> {
  const { email, name, password } = newPerson(person);
  const { token } = created(await inviter.api("POST", "/api/invitations", { email, role }));
  const reply = await apiWith(patchbay)("POST", "/api/invitations/accept", {
    token,
    name,
    password,
    createApiKey: true,
  });
  return describe(patchbay, password, created(reply).apiKey, cookieOf(reply));
}

/** The operator's owner, with a session of their own. */
export async function ownerOf(patchbay: Patchbay): Promise<TestMember> {
  const { email, password } = patchbay.owner;
  const reply = await apiWith(patchbay)("POST", "/api/auth/sign-in/email", { email, password });
  if (reply.status !== 200) throw new Error(`The owner could not sign in: ${reply.text}`);
  return describe(patchbay, password, patchbay.apiKey, cookieOf(reply));
}

/** Signs up a new organization, and returns its owner. Needs `SIGNUP=open`. It cannot reach loopback servers. */
export async function addOrganization(
  patchbay: Patchbay,
  { organizationName, ...person }: Person & { organizationName?: string } = {},
): Promise<TestMember> {
  const owner = newPerson(person);
  const reply = await apiWith(patchbay)("POST", "/api/signup", { ...owner, organizationName, createApiKey: true });
  return describe(patchbay, owner.password, created(reply).apiKey, cookieOf(reply));
}
